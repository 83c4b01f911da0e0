"""Word, Excel, PowerPoint and OpenDocument files: ZIP packages of XML parts."""
