import csv

from tests.harness import FIRST_PAGE, PLUMBERS, closed_port


def test_the_demo_gets_through_its_faults_and_never_mixes_with_real_data(program):
    program.run(*PLUMBERS)
    for _ in range(2):
        result = program.run(
            "demo", db=program.database, proxies=f"http://127.0.0.1:{closed_port()}"
        )
    assert "made up" in result.out
    assert all(kind in result.err for kind in ("SERVER", "NETWORK", "RATE_LIMIT"))
    with (program.data / "demo/made-up-leads.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len({row["ypid"] for row in rows}) == 303
    assert {row["email_status"] for row in rows} == {"", "domain_ok", "domain_dead"}
    named = (row for row in rows if row["contact_name"] and row["email_status"] == "domain_ok")
    assert next(named)["email"] in result.out
    program.assert_has_truth(FIRST_PAGE)


def test_the_demo_deletes_nothing_that_it_did_not_make(program):
    (program.data / "demo").mkdir(parents=True)
    (program.data / "demo/mine.csv").write_text("precious")
    assert "did not make" in program.run("demo", expect=2).err
    assert (program.data / "demo/mine.csv").read_text() == "precious"
