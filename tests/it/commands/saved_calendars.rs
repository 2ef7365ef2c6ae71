//! `quadlife render --calendar`, given once or more.

use jiff::civil::date;
use serde_json::{Value, json};

use super::Folder;

/// A calendar year with `count` contributions on each of its first `days` days.
fn saved(year: i16, days: usize, count: Option<u32>) -> String {
    let first = date(year, 1, 1);
    let is_active = (0..first.days_in_year() as usize).map(|day| day < days);
    let levels: String = is_active.clone().map(|active| if active { '4' } else { '0' }).collect();
    let counts: Option<Vec<_>> =
        count.map(|count| is_active.map(|active| count * u32::from(active)).collect());
    json!({ "first": first, "levels": levels, "counts": counts }).to_string()
}

fn folder() -> Folder {
    Folder::with(&[
        ("2019", &saved(2019, 3, Some(1))),
        ("2020", &saved(2020, 5, Some(2))),
        ("work-2019", &saved(2019, 1, Some(10))),
        ("work-2020", &saved(2020, 2, Some(20))),
        ("2021", &saved(2021, 7, None)),
    ])
}

fn command(flags: &str, files: &str) -> String {
    let files: String = files.split(' ').map(|file| format!(" --calendar {file}")).collect();
    format!("render ada -o - --format json {flags}{files}")
}

fn answer(folder: &Folder, flags: &str, files: &str) -> Value {
    serde_json::from_str(&folder.quadlife(&command(flags, files)).success()).unwrap()
}

#[test]
fn files_go_to_accounts_and_years_in_the_order_named() {
    let folder = folder();
    let contest =
        answer(&folder, "--vs gitlab/bea --with work --vs cat", "2019 work-2019 2021 2020");
    let alive = ["ada + work", "gitlab/bea", "cat"].map(|name| contest["scores"][name][0].as_u64());
    assert_eq!(alive, [Some(3), Some(7), Some(5)], "{}", contest["scores"]);
    assert_eq!(contest["counts"].as_array().unwrap()[..4], [11, 1, 1, 0]);

    let career = answer(&folder, "--year 2019-2020 --with work", "2019 2020 work-2019 work-2020");
    let counts = career["counts"].as_array().unwrap();
    assert_eq!((counts.len(), &counts[0], &counts[365]), (731, &json!(11), &json!(22)));
}

#[test]
fn a_saved_career_is_one_file() {
    let folder = folder();
    let career = answer(&folder, "--year all", "2019 2020 2021");
    assert_eq!(career["board"].as_array().unwrap().len(), 21);
    std::fs::write(folder.path("career"), career.to_string()).unwrap();
    for flags in ["--year all", "--year 2019-2021", "--replay=true"] {
        assert_eq!(answer(&folder, flags, "career"), career, "{flags}");
    }
    folder.quadlife(&command("--vs bea", "2019 career")).failure(1, "career holds several years");
}

#[test]
fn files_that_do_not_fit_are_refused_with_the_cause() {
    let folder = folder();
    let cases = [
        ("--dark", "2019 2020", 2, "takes one file for ada, but got 2: more need --year"),
        ("--vs bea", "2019", 2, "one file for each of ada, bea in that order, but got 1"),
        ("--year 2019-2021", "2019 2020", 2, "takes 3 files, one a year, for ada, but got 2"),
        ("--year all --with bea", "2019 2020 2019", 2, "for each of ada, bea in that order"),
        ("--year 2019-2020", "2019", 1, "needs the whole of 2019-2020"),
        ("--year 2019-2020", "2020 2019", 1, "2020 holds 2020-01-01 to 2020-12-31"),
        ("--year all", "2019 2021", 1, "needs the whole of 2020"),
        ("--with bea", "2019 2021", 1, "2021 has levels but no daily counts"),
        ("--with bea", "2021 2019", 1, "2021 has levels but no daily counts"),
    ];
    for (flags, files, status, cause) in cases {
        folder.quadlife(&command(flags, files)).failure(status, cause);
    }
}
