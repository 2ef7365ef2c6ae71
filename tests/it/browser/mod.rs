//! The pages in real Chromium and Firefox, judged by the pixels that they paint.

mod configurator;
mod driver;
mod link;
mod playing;
mod reading;

use driver::{Browser, Engine};
