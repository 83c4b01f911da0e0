from pii.base.findings import PiiType, RecurringText
from pii.detection.terms import Haystack
from pii.hiding.recurring import RecurringFinder


def test_a_name_that_was_also_taken_for_a_firm_recurs_as_a_person():
    types = PiiType.ORG, PiiType.PERSON, PiiType.LOCATION
    finder = RecurringFinder(
        RecurringText("Ines Vogt", type, True, True, "Ines Vogt") for type in types
    )
    (found,) = finder.find(Haystack(["InesVogt_CV.pdf"]), lambda recurring, segment: True)
    assert found.type is PiiType.PERSON
