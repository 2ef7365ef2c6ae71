//! Reading a contribution page.

use proptest::prelude::*;
use quadlife::Calendar;

use crate::support::{seeded, year::Year};

fn levels(page: &[u8]) -> Result<String, String> {
    let calendar = Calendar::parse(page).map_err(|error| error.to_string())?;
    Ok(calendar.levels().iter().map(|level| level.get().to_string()).collect())
}

#[test]
fn days_are_placed_by_date_in_old_markup_too_and_however_it_was_saved() {
    let year = Year::of("ada");
    let page = year.page();
    let old = page
        .replace("table>", "svg>")
        .replace("tr>", "g>")
        .replace("<td", "<rect")
        .replace("td>", "rect>");
    let wide = format!("\u{feff}{page}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [page.clone().into_bytes(), old.into(), wide] {
        assert_eq!(levels(&saved).as_ref(), Ok(&year.levels));
    }
    assert_eq!(Calendar::parse(page.as_bytes()).unwrap().total(), Some(1234));
}

#[test]
fn markup_that_would_give_a_partial_or_wrong_graph_is_an_error() {
    let page = Year::of("ada").page();
    let cases = [
        (page.replace("data-date=\"2019-05-05\"", ""), "it has a gap after 2019-05-04"),
        (page.replace("2019-05-05", "2019-05-06"), "it has a gap after 2019-05-04"),
        (page.replace("2019-05-05", "2019-05-04"), "it has 2019-05-04 twice"),
        (page.replace("2019-05-05", "Sunday"), "\"Sunday\" is not a date"),
        (
            page.replace("05-05\" data-level=\"", "05-05\" data-level=\"5\" a=\""),
            "2019-05-05 has level \"5\"",
        ),
        (page.replace("05-05\" data-level", "05-05\" fill"), "2019-05-05 has no data-level"),
        (page.replace("data-date=\"2019-12", "a=\""), "it has 334 days"),
        (format!("{}{page}", "<b>".repeat(30_000)), "it has far more markup"),
        (
            r#"{"first":"2019-01-01","levels":"015"}"#.into(),
            "its JSON does not fit ('5' is not a level",
        ),
    ];
    for (page, cause) in cases {
        let error = levels(page.as_bytes()).unwrap_err();
        assert!(error.starts_with(cause), "{error}");
    }
}

#[test]
fn a_saved_file_that_is_not_markup_gets_jsons_own_error_however_it_begins() {
    for text in ["", "[1]", "\"first\": \"2019-01-01\"}", "x{\"user\": \"<b>\"}", "{\"first\": "] {
        let error = levels(text.as_bytes()).unwrap_err();
        assert!(error.starts_with("its JSON does not fit") && error.contains("line 1"), "{error}");
    }
}

#[test]
fn days_inside_a_comment_or_a_script_are_no_days() {
    let (year, day) = (Year::of("ada"), "<td data-date=\"2019-05-05\" data-level=\"1\">");
    let page = format!("<!-- {day} --><script>'{day}'</script>{}", year.page());
    assert_eq!(levels(page.as_bytes()), Ok(year.levels));
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn a_page_that_is_cut_before_its_table_ends_is_an_error(cut: prop::sample::Index) {
        let page = Year::of("ada").page();
        let cut = cut.index(page.find("</table>").unwrap());
        prop_assert!(levels(&page.as_bytes()[..cut]).is_err());
    }
}
