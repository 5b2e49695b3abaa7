"""Home, and what all pages do with next to no data."""

import pytest

import invented
from browsing import ROOT, charts, findings, open_page, page_text, rerun
from treeleak import Store, controlled_result, ingest, randomised_result
from treeleak.cli.main import main

PAGES = ["app.py", *(f"pages/{page.name}" for page in sorted(ROOT.glob("pages/*.py")))]


def test_home_shows_the_four_tests_and_the_noise_floor():
    app = open_page()
    text = page_text(app)
    effect, rho = randomised_result(Store()).effect, controlled_result(Store()).rho
    assert effect.text() in findings(app)[0]
    for shown in ("ρ = -0.13", f"ρ = {rho.estimate:+.2f}", f"{effect.estimate:+.2f} LAS"):
        assert f"### {shown}" in text
    assert text.count("95% interval") == 6
    assert "with the seed alone" in text and len(charts(app)) == 2


@pytest.fixture(scope="module", params=["empty", "published only", "one treebank", "two treebanks"])
def small_store(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    store = Store(folder / "store.duckdb", with_demo=False)
    store.create(tables=() if request.param == "empty" else None)
    names = {"one treebank": ["Tamil-TTB"], "two treebanks": ["Tamil-TTB", "Greek-GDT"]}
    for seed, name in enumerate(names.get(request.param, [])):
        treebank = invented.write_treebank(folder / "2.7", name, seed=seed)
        ingest([treebank], store)
        options = ["--seeds", "2", "--splits", "2", "--workers", "0", "--store", str(store.path)]
        assert main(["run", "variance", str(treebank), *options]) == 0
    return store


@pytest.mark.parametrize("page", PAGES)
def test_every_view_of_a_small_store_has_a_sentence(page, small_store, monkeypatch):
    monkeypatch.setenv("TREELEAK_STORE", str(small_store.path))
    app = open_page(page)
    views = [(switch.key, label) for switch in app.segmented_control for label in switch.options]
    for key, label in [(None, None), *views]:
        app = open_page(page, **{key: label}) if key else app
        if app.radio:
            rerun(app.radio[0].set_value(app.radio[0].options[0]))
        assert findings(app) or app.info, label
        assert not app.error and "nan" not in page_text(app).replace("+", " ").split(), label


@pytest.mark.parametrize("page", ["app.py", "pages/5_Variance.py"])
def test_a_file_that_is_no_store_gets_a_sentence(page, tmp_path, monkeypatch):
    (tmp_path / "notes.txt").write_text("hello", encoding="utf-8")
    monkeypatch.setenv("TREELEAK_STORE", str(tmp_path / "notes.txt"))
    assert "is not a treeleak store" in page_text(open_page(page))
