//! `/-/openapi.json`: the routes, and the table of parameters, in OpenAPI 3.1.

use serde_json::{Map, Value, json};
use url::Url;

use crate::{
    app::{cache::Payload, forge::Forge, metrics::Metrics},
    art::{
        format::Format,
        options::{Kind, Options, PARAMETERS, Parameter},
    },
};

const HTML: &str = "text/html";
const ERRORS: [(u16, &str); 7] = [
    (400, "A bad value or login. The message names it."),
    (404, "No such user, or not on this instance's list"),
    (429, "This address has asked for too many unknown names"),
    (500, "A bug"),
    (502, "The forge failed, or sent no whole calendar"),
    (503, "The forge asked for a pause, a queue is full, or the service is restarting"),
    (504, "The fetch is still going on, or was given up"),
];

pub(super) fn payload(public_url: Option<&Url>) -> Payload {
    let server = public_url.map_or("/", |url| url.as_str().trim_end_matches('/'));
    Payload::new("application/json", document(server).to_string().into())
}

fn document(server: &str) -> Value {
    let parameters: Map<_, _> =
        PARAMETERS.iter().map(|row| (row.name.into(), query_parameter(row))).collect();
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "quadlife",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "Plays a contribution graph as the Game of Life. Unknown parameters are \
                ignored, and a combination that makes no sense is a 400. The defaults are those of \
                the original style.",
            "license": { "name": "MIT", "identifier": "MIT" },
        },
        "servers": [{ "url": server }],
        "paths": paths(),
        "components": {
            "parameters": parameters,
            "schemas": { "Game": game_schema(), "Error": error_schema() },
        },
    })
}

fn paths() -> Map<String, Value> {
    let mut paths = Map::new();
    let own_routes = [
        ("/", "home", "The home page", HTML),
        ("/-/health", "health", "Liveness", "text/plain"),
        ("/-/metrics", "metrics", "Metrics", Metrics::CONTENT_TYPE),
        ("/-/openapi.json", "openapi", "This document", "application/json"),
    ];
    for (path, id, summary, media_type) in own_routes {
        let responses = json!({ "200": { "description": summary, "content": { media_type: {} } } });
        let operation = json!({ "operationId": id, "summary": summary, "responses": responses });
        paths.insert(path.into(), json!({ "get": operation }));
    }
    let forges = Forge::ALL.map(|forge| match forge.slug() {
        slug if forge == Forge::GitHub => (slug, "/{user}".into()),
        slug => (slug, format!("/{slug}/{{user}}")),
    });
    for (tag, stem) in forges.into_iter().chain([("demo", "/-/demo".into())]) {
        for format in Format::all().map(Some).chain([None]) {
            let path = format.map_or(stem.clone(), |f| format!("{stem}.{}", f.extension()));
            let operation = operation(tag, stem.contains("{user}"), format);
            paths.insert(path, json!({ "get": operation }));
        }
    }
    paths
}

/// Someone's image or, without a format, their page.
fn operation(tag: &str, has_login: bool, format: Option<Format>) -> Value {
    let login = json!({
        "name": "user",
        "in": "path",
        "required": true,
        "description": "A login. One on GitHub has no dots.",
        "schema": { "type": "string", "pattern": "^[A-Za-z0-9._-]{1,100}$", "examples": ["ada"] },
    });
    let shared = |name| json!({ "$ref": format!("#/components/parameters/{name}") });
    let in_query = PARAMETERS.iter().map(|parameter| shared(parameter.name));
    let summary = match format {
        None => "The page, with the configurator",
        Some(Format::Gif) => {
            "The game: endless, unless camo, seed, frames or the client asks for an end"
        }
        Some(Format::Svg) => "The finite game, animated without script",
        Some(Format::Png) => "One generation",
        Some(Format::Json) => "The calendar, and the finite game's populations",
    };
    json!({
        "operationId": format!("{tag}_{}", format.map_or("page", Format::extension)),
        "tags": [tag],
        "summary": summary,
        "parameters": has_login.then_some(login).into_iter().chain(in_query).collect::<Value>(),
        "responses": responses(format),
    })
}

/// An error comes in the format that was asked for.
fn responses(format: Option<Format>) -> Map<String, Value> {
    let content = |schema: &str| match format {
        Some(Format::Json) => {
            let schema = json!({ "$ref": format!("#/components/schemas/{schema}") });
            json!({ "application/json": { "schema": schema } })
        }
        _ => json!({ format.map_or(HTML, Format::content_type): {} }),
    };
    let mut success = content("Game");
    if format == Some(Format::Gif) {
        // What WebKit gets for an endless one.
        success["multipart/x-mixed-replace"] = json!({});
    }
    let mut responses = Map::new();
    responses.insert("200".into(), json!({ "description": "Success", "content": success }));
    responses.insert("304".into(), json!({ "description": "The ETag still holds" }));
    responses.insert("414".into(), json!({ "description": "The URL is too long" }));
    let headers = json!({
        "X-Quadlife-Error": { "required": true, "schema": { "type": "string" } },
        "Retry-After": { "schema": { "type": "integer", "minimum": 1 } },
    });
    for (status, cause) in ERRORS {
        let error =
            json!({ "description": cause, "headers": headers, "content": content("Error") });
        responses.insert(status.to_string(), error);
    }
    responses
}

fn query_parameter(parameter: &Parameter) -> Value {
    let mut schema = match parameter.kind {
        Kind::Switch(_) => json!({ "type": "boolean" }),
        Kind::Number(least, most, _) => {
            json!({ "type": "integer", "minimum": least, "maximum": most })
        }
        Kind::Probability(_) => json!({ "type": "number", "minimum": 0, "maximum": 1 }),
        Kind::Word(words, _) => json!({ "type": "string", "enum": words() }),
        Kind::Text(example, _) => json!({ "type": "string", "examples": [example] }),
        Kind::Accounts(_) => json!({ "type": "array", "items": { "type": "string" } }),
    };
    let default = parameter.value(&Options::default());
    if !default.is_empty() {
        // Booleans and numbers are spelled in a query as they are in JSON.
        let typed = default.parse().ok().filter(|_| schema["type"] != "string");
        schema["default"] = typed.unwrap_or(Value::String(default));
    }
    json!({ "name": parameter.name, "in": "query", "description": parameter.help, "schema": schema })
}

fn game_schema() -> Value {
    let numbers = |description: &str| json!({ "type": "array", "items": { "type": "integer", "minimum": 0 }, "description": description });
    json!({
        "type": "object",
        "required": ["user", "first", "levels", "total", "board", "populations"],
        "properties": {
            "user": { "type": "string" },
            "first": { "type": "string", "format": "date" },
            "levels": { "type": "string", "pattern": "^[0-4]+$", "description": "A digit a day, from the first on" },
            "total": { "type": ["integer", "null"], "description": "Null where the forge states none" },
            "counts": numbers("Each day's contributions, where they are known"),
            "board": {
                "type": "array",
                "items": { "type": "string", "pattern": "^[0-4.]+$" },
                "description": "Generation 0 by rows, with a dot where there is no day",
            },
            "populations": numbers("Live cells in each generation"),
            "scores": {
                "type": "object",
                "additionalProperties": numbers("In a contest, an account's live cells in each generation"),
            },
        },
    })
}

fn error_schema() -> Value {
    json!({
        "type": "object",
        "required": ["error", "message"],
        "properties": {
            "error": { "type": "string", "description": "The code that X-Quadlife-Error has too" },
            "message": { "type": "string" },
        },
    })
}
