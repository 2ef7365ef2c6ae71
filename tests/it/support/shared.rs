//! The reference data, which lies beside the checkout.

use std::{collections::BTreeMap, path::PathBuf};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{project, year::Year};

pub fn path(name: &str) -> PathBuf {
    project("../shared").join(name)
}

pub fn read(name: &str) -> Vec<u8> {
    std::fs::read(path("data").join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

pub fn json<T: DeserializeOwned>(name: &str) -> T {
    serde_json::from_slice(&read(name)).unwrap()
}

/// Real, anonymous graphs by their ids.
pub fn graphs() -> BTreeMap<String, Year> {
    let named = |graph: Value| {
        (graph["id"].as_str().unwrap().into(), serde_json::from_value(graph).unwrap())
    };
    json::<Vec<Value>>("graphs.json").into_iter().map(named).collect()
}
