//! A band for each year, oldest on top. They touch, so that life crosses from one into the next.

use super::weeks::{WEEKDAYS, WeekStart, Weeks};
use crate::art::{
    calendar::Graph,
    scene::{Label, Place, Scene},
};

pub(super) fn arrange(person: &Graph, start: WeekStart) -> Scene {
    let years: Vec<_> = person.calendars().map(|year| Weeks::new(year, start)).collect();
    let mut scene = Scene::with_width(years.iter().map(Weeks::count).fold(1, usize::max));
    scene.labels = years[0].months(0..years[0].count(), Place::AboveColumn);
    for (band, (weeks, calendar)) in years.iter().zip(person.calendars()).enumerate() {
        scene.add_band(WEEKDAYS, 0, |week, row| weeks.day(week, row));
        let year = calendar.date(calendar.levels().len() / 2).year();
        scene.labels.push(Label { place: Place::BesideBand(band), text: year.to_string().into() });
    }
    scene
}
