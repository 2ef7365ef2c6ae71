//! The days in reading order, on the smallest square that holds them.

use super::month_name;
use crate::art::{
    calendar::Calendar,
    scene::{Label, Place, Scene},
};

pub(super) fn arrange(calendar: &Calendar) -> Scene {
    let days = calendar.levels();
    let side = (days.len() - 1).isqrt() + 1;
    let mut scene = Scene::with_width(side);
    scene.add_band(side, 0, |column, row| days.get(row * side + column).copied());
    let firsts_of_months = (0..days.len()).filter(|&day| calendar.date(day).day() == 1);
    scene.labels.extend(firsts_of_months.map(|day| Label {
        place: Place::BesideRow(day / side),
        text: month_name(calendar, day).into(),
    }));
    scene
}
