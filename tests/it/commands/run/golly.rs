//! `quadlife run` beside Golly, on the patterns that Debian's `golly` package ships.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use proptest::prelude::*;
use quadlife::pattern::Pattern;

use crate::{
    commands::{Folder, Outcome},
    support::{quadlife, seeded},
};

const PATTERNS: &str = "/usr/share/golly/Patterns";

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).expect("golly").map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

fn play(folder: &Folder, file: &Path) -> Outcome {
    folder.execute(quadlife().arg("run").arg(file).args(["--steps", "100", "--print", "rle"]))
}

/// Compares every cell. Golly writes the rectangle around the live ones, without its position.
fn assert_golly_agrees(folder: &Folder, file: &Path, our_rle: &str) {
    let has_history = String::from_utf8_lossy(&fs::read(file).unwrap()).contains("= LifeHistory");
    let algorithm = if has_history { "RuleLoader" } else { "QuickLife" };
    let mut bgolly = Command::new("bgolly");
    bgolly.args(["-a", algorithm, "-s", "/usr/share/golly/Rules/", "-m", "100", "-o", "end.rle"]);
    let report = folder.execute(bgolly.arg(file)).success();
    let [ours, gollys] = [our_rle.as_bytes(), &folder.read("end.rle")].map(|rle| {
        let pattern = Pattern::parse(rle).unwrap();
        Pattern::from_cells(pattern.cells().iter().map(|&(x, y)| (x as i64, y as i64))).unwrap()
    });
    assert!(ours == gollys, "{}", file.display());
    // Golly's own count does not rest on our reader. In LifeHistory it includes dead cells.
    let counted = format!("\n100: {}\n", ours.cells().len());
    assert!(has_history || report.replace(',', "").contains(&counted), "{}", file.display());
}

#[test]
#[ignore = "needs golly"]
fn gollys_life_patterns_agree_with_it_or_are_refused_by_name() {
    let mut refused = BTreeMap::from([
        ("Calcyman-primer.zip", "a zip archive"),
        ("h-to-h-collection-26Aug2017.zip", "a zip archive"),
        ("alt-wicks.lua", "a Lua script"),
        ("p59-glider-loop.lua", "a Lua script"),
        ("Klein-bottle.rle", "a Klein bottle"),
        ("cross-surface.rle", "a cross-surface"),
        ("sphere.rle", "a sphere"),
        ("torus-with-shift.rle", "a torus with a shift"),
        ("p168-knightship.rle", "cannot have B0"),
    ]);
    let files =
        ["Life", "Life-Like"].map(|name| files_in(&Path::new(PATTERNS).join(name))).concat();
    assert!(files.len() > 150);
    let folder = Folder::with(&[]);
    for file in files {
        let outcome = play(&folder, &file);
        match refused.remove(file.file_name().unwrap().to_str().unwrap()) {
            Some(name) => outcome.failure(1, name),
            None => assert_golly_agrees(&folder, &file, &outcome.success()),
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    #[ignore = "needs golly"]
    fn a_soup_on_a_grid_agrees_with_golly(
        rule in "B3/S23|B3[4-8]?/S[0-8]",
        grid in "[TP](0|1[2-9]|3[0-4]),(0|1[2-9]|3[0-4])",
        position in "(#CXRLE Pos=-[0-6],-[0-6]\n)?",
        header in "x = (0|6|7|40), y = (0|6|7)",
        runs in "([bo]{6}\\$){6}",
    ) {
        let folder = Folder::with(&[("a.rle", &format!("{position}{header}, rule = {rule}:{grid}\n{runs}!\n"))]);
        let file = folder.path("a.rle");
        assert_golly_agrees(&folder, &file, &play(&folder, &file).success());
    }
}
