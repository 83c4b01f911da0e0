; Installs Hushmark for one user, without admin rights. downloads.py compiles it, and defines
; VERSION, SOURCE, WINDOWED, ICON and TARGET. The vault, jobs, settings and models are kept
; elsewhere, and neither an update nor the uninstaller touches them.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor lzma

!include LogicLib.nsh
!include MUI2.nsh

!define REGISTERED "Software\Microsoft\Windows\CurrentVersion\Uninstall\Hushmark"

Name "Hushmark"
OutFile "${TARGET}"
InstallDir "$LOCALAPPDATA\Programs\Hushmark"
BrandingText "Hushmark ${VERSION}"

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Hushmark"
VIAddVersionKey FileDescription "Hushmark installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright ""

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\${WINDOWED}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program that is running.
!macro RefuseIfRunning program
  ${If} ${FileExists} "$INSTDIR\${program}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${program}" a
    ${If} ${Errors}
      MessageBox MB_ICONEXCLAMATION "Hushmark is running. Close it, and try again." /SD IDOK
      Abort
    ${EndIf}
    FileClose $0
  ${EndIf}
!macroend

; Only what an installer put there, whichever folder it was given.
!macro RemoveProgram
  !insertmacro RefuseIfRunning "hushmark.exe"
  !insertmacro RefuseIfRunning "${WINDOWED}"
  ${If} ${FileExists} "$INSTDIR\hushmark.exe"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  Delete "$INSTDIR\hushmark.exe"
  Delete "$INSTDIR\${WINDOWED}"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${SOURCE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Hushmark.lnk" "$INSTDIR\${WINDOWED}"

  WriteRegStr HKCU "${REGISTERED}" DisplayName "Hushmark"
  WriteRegStr HKCU "${REGISTERED}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${REGISTERED}" DisplayIcon "$INSTDIR\${WINDOWED}"
  WriteRegStr HKCU "${REGISTERED}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${REGISTERED}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${REGISTERED}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${REGISTERED}" NoModify 1
  WriteRegDWORD HKCU "${REGISTERED}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$SMPROGRAMS\Hushmark.lnk"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${REGISTERED}"
SectionEnd
