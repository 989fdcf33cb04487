"""What a shop's titles add: they open with a brand, name the thing, and end with its finish."""

import pytest

from giant.taxonomy.entities import relate_entities
from giant.taxonomy.parents import derive_parents
from giant.taxonomy.roles import mark_roles

TOILETS = [f"Marlo {line} Elongated Dual Flush Toilet in Biscuit" for line in ("Avon", "Brook", "Cliff")]
STRIPS = [f"Keyo {size} ft. Adhesive Foam Weather Stripping" for size in range(12)]
SHAFTS = list(enumerate(["Straight", "Curved", "Split"] * 2))
CLICKED = {
    "toilet": TOILETS,
    "elongated toilet": TOILETS,
    "marlo toilet biscuit": TOILETS,
    "dual flush biscuit": TOILETS,
    "stripping": STRIPS,
    "weather stripping": STRIPS,
    "drill bit": ["Voltix Titanium Twist Drill Bit", "Voltix Cobalt Twist Drill Bit"],
    "cobalt drill bit set": ["Voltix Cobalt Twist Drill Bit Set (14-Piece)"],
    "drill bit 1/2 inch": ["Voltix Titanium Twist Drill Bit"],
    "light bulb": ["Voltix Soft White Light Bulb"],
    "60w light bulb": ["Voltix 60W Light Bulb for a 3 Light Fixture"],
    "cordless string trimmer": [
        f"Verde {size} in. Cordless {shaft} String Trimmer" for size, shaft in SHAFTS
    ],
    "gas string trimmer": [f"Verde {size} cc Gas {shaft} String Trimmer" for size, shaft in SHAFTS],
    "dining table": ["Alder Solid Oak Farmhouse Dining Table"],
    "coffee table": ["Alder Solid Oak Farmhouse Coffee Table"],
    "snack table": ["Brandt Folding Plastic Snack Table with Cup Holder"],
    "pivot table": ["Brandt Spreadsheet Lessons for Beginners"],
    "gas grill": [
        "Ember Summit 3-Burner Propane Gas Grill with Side Shelf",
        "Ember Scout Portable Gas Grill",
    ],
    "ember summit": [f"Ember Summit {burners}-Burner Propane Gas Grill in Black" for burners in (3, 4)],
    "camp stove": [f"Ember {line} Folding Camp Stove" for line in ("Trail", "Ridge", "Peak", "Dale")],
    "ember": ["Ember Scout Portable Gas Grill"],
    "ember scout": ["Ember Scout Portable Gas Grill", "Ember Scout Folding Camp Stove"],
}


@pytest.fixture(scope="module")
def found(start, analyzer, edges):
    log, draft = start(CLICKED, entities=["ember", "ember summit", "ember scout"])
    return edges(relate_entities(mark_roles(derive_parents(draft, log, analyzer), log, analyzer), log))


def test_a_package_a_size_or_a_finish_does_not_hide_the_head(found):
    assert {("cobalt drill bit set", "drill bit"), ("drill bit 1/2 inch", "drill bit")} <= found
    assert ("marlo toilet biscuit", "toilet") in found


def test_a_finish_or_half_of_a_term_is_no_parent(found):
    assert not {"biscuit", "stripping"} & {parent for _, parent in found}


def test_a_term_is_a_parent_though_it_follows_a_size_or_is_never_searched_bare(found):
    assert {("60w light bulb", "light bulb"), ("gas string trimmer", "string trimmer")} <= found


def test_titles_can_vouch_for_a_child_unlike_its_family(found):
    assert {child for child, parent in found if parent == "table"} == {
        "dining table",
        "coffee table",
        "snack table",
    }


def test_a_line_is_what_all_its_titles_are_and_a_brand_is_not(found):
    assert {edge for edge in found if edge[0].startswith("ember")} == {("ember summit", "gas grill")}
