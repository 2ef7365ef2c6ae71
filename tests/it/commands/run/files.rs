//! The files that people have: gzipped, on Golly's grids, or with more than is played.

use std::fs;

use crate::{
    commands::Folder,
    support::{gzip, shared},
};

#[test]
fn gzip_is_told_by_content_whatever_the_name() {
    let folder = Folder::with(&[("plain.gz", "3o!")]);
    let packed = gzip(b"3o!");
    let files = [
        ("a.rle.GZ", packed.clone()),
        ("joined.gz", [gzip(b"2o"), gzip(b"o!")].concat()),
        ("cut.gz", packed[..packed.len() - 4].into()),
        ("huge.gz", gzip(&[b'\n'; 1 << 20]).repeat(65)),
        ("misnamed.rle", packed),
    ];
    files.iter().for_each(|(name, bytes)| fs::write(folder.path(name), bytes).unwrap());
    let run = |name| folder.quadlife(&format!("run {name} --print population"));
    for name in ["a.rle.GZ", "joined.gz", "plain.gz", "misnamed.rle"] {
        assert_eq!(run(name).success(), "3\n", "{name}");
    }
    run("cut.gz").failure(1, "cannot unpack cut.gz as gzip");
    run("huge.gz").failure(1, "larger than the limit of 64 MiB");
}

#[test]
fn a_files_grid_is_played_and_printed_unless_a_flag_overrides_it() {
    let on_top_edge = |grid| format!("#CXRLE Pos=-1,-2\nx = 3, y = 1, rule = B3/S23:{grid}\n3o!");
    let [torus, plane, tube, vast] = ["T5,4", "P5,4", "T0,4", "T9000000,4000"].map(on_top_edge);
    let folder =
        Folder::with(&[("torus", &torus), ("plane", &plane), ("tube", &tube), ("vast", &vast)]);
    let cases = [
        ("torus", "x = 5, y = 4, rule = B3/S23:T5,4\n2bo$2bo2$2bo!\n"),
        ("plane", "x = 5, y = 4, rule = B3/S23:P5,4\n2bo$2bo!\n"),
        ("tube", "x = 1, y = 4, rule = B3/S23:T0,4\no$o2$o!\n"),
        (
            "vast",
            "x = 9000000, y = 4000, rule = B3/S23:T9000000,4000\n1997$4500000bo$4500000bo$4500000bo!\n",
        ),
        ("plane --rule B3", "x = 5, y = 4, rule = B3/S:P5,4\n$2bo!\n"),
        ("plane --universe torus", "x = 5, y = 4, rule = B3/S23\n2bo$2bo2$2bo!\n"),
        ("torus --universe expanding", "x = 1, y = 3, rule = B3/S23\no$o$o!\n"),
    ];
    for (arguments, rle) in cases {
        let outcome = folder.quadlife(&format!("run {arguments} --steps 1 --print rle"));
        assert_eq!(outcome.success(), rle, "{arguments}");
    }
    folder.quadlife("run plane --game immunity").failure(1, "--universe torus overrides it");
    folder.quadlife("run tube --steps 1").success();
    assert_eq!(
        super::ppm(&folder, "out/img-001.ppm"),
        ("3 4".into(), vec![(1, 0), (1, 1), (1, 3)])
    );
}

#[test]
fn what_is_left_out_or_read_unlike_golly_gets_a_warning() {
    let cases = [
        ("x = 3, y = 1\n3o!2o$2o!", "line 2: more cells follow the final !"),
        ("3o!\nx = 1, y = 1\no!", "line 2: more cells follow the final !"),
        ("3o!\n#r 23/3/4", "line 2: a rule follows the final !"),
        ("x = 5, y = 1, rule = Life:P3,3\n5o!", "2 of its 5 live cells are left out"),
        ("x = 3, y = 1\n2oz!", "line 2: 'z' is read as a live cell, though Golly skips it"),
        ("x = 3, y = 1\n2ox! A blinker.\nFound in 1969!", ""),
    ];
    for (text, warning) in cases {
        let outcome = Folder::with(&[("a", text)]).quadlife("run a --steps 0 --print population");
        assert!(outcome.messages.contains(warning), "{text}: {}", outcome.messages);
        assert_eq!(outcome.messages.starts_with("warning: a: "), !warning.is_empty());
        assert_eq!(outcome.success(), "3\n", "{text}");
    }
}

#[test]
#[ignore = "needs the reference data in ../shared"]
fn every_reported_file_gives_its_right_result_however_it_was_saved() {
    let cases = [
        ("letter-x.rle", Ok(9)),
        ("zero-header.rle", Ok(5)),
        ("birth-only.rle", Ok(8256)),
        ("headerless-wrapped.rle", Ok(7)),
        ("second-pattern.rle", Ok(3)),
        ("torus-suffix.rle", Ok(5)),
        ("lifehistory.rle", Ok(5)),
        ("bare-p.lif", Ok(5)),
        ("older-version.lif", Ok(5)),
        ("glider.mc", Err("in Golly's macrocell format")),
        ("glider.mcl", Err("in MCell's format")),
        ("generations.rle", Err("a Generations rule")),
        ("non-totalistic.rle", Err("a non-totalistic rule")),
    ];
    let folder = Folder::with(&[]);
    let run = |name: &str, bytes: &[u8]| {
        fs::write(folder.path(name), bytes).unwrap();
        folder.quadlife(&format!("run {name} --steps 100 --print population"))
    };
    assert_eq!(run("a.gz", &shared::read("reports/glider.rle.gz")).success(), "5\n");
    for (name, result) in cases {
        let clean = String::from_utf8(shared::read(&format!("reports/{name}"))).unwrap();
        for (saved_as, bytes) in ways_to_save(&clean) {
            let outcome = run(saved_as, &bytes);
            assert_eq!(outcome.messages.contains("warning"), name == "second-pattern.rle");
            match result {
                Ok(cells) => {
                    assert_eq!(outcome.success(), format!("{cells}\n"), "{name} {saved_as}")
                }
                Err(cause) => outcome.failure(1, cause),
            }
        }
    }
}

fn ways_to_save(clean: &str) -> Vec<(&'static str, Vec<u8>)> {
    let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    vec![
        ("clean", clean.into()),
        ("mac", clean.replace('\n', "\r").into()),
        ("unended", clean.trim_end().into()),
        ("spaced", format!("\n {}", clean.replace('\n', " \t\n ")).into()),
        ("tabs", clean.replace(' ', "\t").into()),
        ("packed.gz", gzip(marked.as_bytes())),
        ("utf-16", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("windows", marked.into()),
    ]
}
