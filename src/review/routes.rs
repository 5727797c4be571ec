//! What the page can ask for. The routes belong to the page, and are no interface for other programs.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::json;

use super::desk::Desk;
use super::edit::Edit;
use super::guard::{self, Guard};
use crate::error::{Error, Result, guarded};
use crate::limits;
use crate::workspace::PageId;

macro_rules! assets {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("web/", $name)))),*] };
}

const ASSETS: &[(&str, &str)] = &assets![
    "index.html",
    "style.css",
    "main.js",
    "api.js",
    "dom.js",
    "list.js",
    "game.js",
    "board.js",
    "moves.js",
    "sheet.js",
    "grid.js",
    "ink.js",
    "details.js",
    "vendor/chessground.js",
    "vendor/chessground.css"
];

struct Shared {
    desk: Desk,
    /// Files that were dropped on the page and are not read yet.
    uploads: Mutex<Vec<PathBuf>>,
}

type App = State<Arc<Shared>>;

/// Runs work that may block, and turns its failure into a message for the page.
async fn answer<T: IntoResponse + Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Response {
    match tokio::task::spawn_blocking(|| guarded(work)).await.unwrap_or_else(|cause| Err(Error::new(cause))) {
        Ok(answer) => answer.into_response(),
        Err(error) => (StatusCode::UNPROCESSABLE_ENTITY, error.to_string()).into_response(),
    }
}

fn asset(name: &str, text: &'static str) -> Response {
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html",
        Some("css") => "text/css",
        _ => "text/javascript",
    };
    ([(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))], text).into_response()
}

#[derive(Deserialize)]
struct Change {
    /// The revision that the user was looking at.
    revision: u64,
    edit: Edit,
}

#[derive(Deserialize)]
struct Upload {
    name: String,
}

async fn change(State(app): App, Path(id): Path<String>, Json(change): Json<Change>) -> Response {
    answer(move || {
        Ok(match app.desk.edit(&id, change.revision, &change.edit)? {
            Some(game) => Json(game).into_response(),
            None => (StatusCode::CONFLICT, "The game was changed elsewhere. This is how it stands now.")
                .into_response(),
        })
    })
    .await
}

async fn picture(State(app): App, Path((content, index)): Path<(String, usize)>) -> Response {
    let headers = [(header::CONTENT_TYPE, "image/jpeg"), (header::CACHE_CONTROL, "private, max-age=86400")];
    answer(move || Ok((headers, app.desk.picture(&PageId::new(&content, index))?))).await
}

async fn upload(State(app): App, Query(Upload { name }): Query<Upload>, bytes: Bytes) -> Response {
    answer(move || {
        let file = app.desk.keep(&name, bytes.into())?;
        app.uploads.lock().unwrap_or_else(PoisonError::into_inner).push(file);
        Ok(Json(json!(null)))
    })
    .await
}

async fn read_uploads(State(app): App) -> Response {
    let files = std::mem::take(&mut *app.uploads.lock().unwrap_or_else(PoisonError::into_inner));
    answer(move || app.desk.read(files).map(Json)).await
}

pub fn router(desk: Desk, guard: Guard) -> Router {
    let at = |path: &str| format!("/{}/{path}", guard.token);
    let pgn = [(header::CONTENT_TYPE, "application/x-chess-pgn; charset=utf-8")];
    let mut router = Router::new()
        .route(&at("api/games"), get(|State(app): App| answer(move || app.desk.list().map(Json))))
        .route(
            &at("api/games"),
            post(|State(app): App, Json(page): Json<PageId>| answer(move || app.desk.start(&page).map(Json))),
        )
        .route(
            &at("api/games/{id}"),
            get(|State(app): App, Path(id): Path<String>| answer(move || app.desk.game(&id).map(Json)))
                .post(change),
        )
        .route(
            &at("api/pairings/{name}"),
            get(|State(app): App, Path(name): Path<String>| {
                answer(move || app.desk.pairings(&name).map(Json))
            }),
        )
        .route(&at("api/pages/{content}/{index}"), get(picture))
        .route(&at("api/uploads"), post(upload).layer(DefaultBodyLimit::max(limits::UPLOAD_BYTES)))
        .route(&at("api/read"), post(read_uploads))
        .route(&at("games.pgn"), get(move |State(app): App| answer(move || Ok((pgn, app.desk.pgn()?)))));
    for &(name, text) in ASSETS {
        router = router
            .route(&at(name.trim_end_matches("index.html")), get(move || async move { asset(name, text) }));
    }
    let shared = Arc::new(Shared { desk, uploads: Mutex::default() });
    router.with_state(shared).layer(axum::middleware::from_fn_with_state(guard, guard::check))
}
