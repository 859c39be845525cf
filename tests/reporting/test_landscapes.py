from basketry.reporting import write_landscapes


def test_the_classic_eight_are_drawn_offline(visit, tmp_path):
    page = visit(write_landscapes(tmp_path / "measures.html"))
    page.wait_for_function("() => document.querySelectorAll('.gl-container canvas').length === 8")
    supports = [f"Antecedent support {support}" for support in (0.2, 0.3, 0.4)]
    expected = ["Confidence difference", "Confidence quotient", *supports, *supports]
    assert page.locator("figure h3").all_inner_texts() == expected
