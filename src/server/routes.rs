//! What the page can ask for. The routes belong to the page, and are no interface for other programs.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;

use super::guard::{self, Guard};
use super::uploads::Uploads;
use crate::error::{Error, ErrorKind, Result, guarded};
use crate::game::PageId;
use crate::limits;
use crate::session::{Call, Reply, Session};

macro_rules! assets {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../web/", $name)))),*] };
}

const ASSETS: &[(&str, &str)] = &assets![
    "index.html",
    "style.css",
    "main.js",
    "api.js",
    "dom.js",
    "list.js",
    "search.js",
    "joining.js",
    "foresight.js",
    "game.js",
    "board.js",
    "moves.js",
    "sheet.js",
    "grid.js",
    "ink.js",
    "details.js",
    "exits.js",
    "fields.js",
    "typing.js",
    "uploads.js",
    "link.js",
    "words.js",
    "language.js",
    "panes.js",
    "more.js",
    "setup.js",
    "preferences.js",
    "vendor/chessground.js",
    "vendor/chessground.css"
];

struct Shared {
    session: Arc<Session>,
    uploads: Uploads,
}

type App = State<Arc<Shared>>;

/// Runs work that may block, and turns its failure into a message for the page.
async fn answer<T: IntoResponse + Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Response {
    match tokio::task::spawn_blocking(|| guarded(work)).await.unwrap_or_else(|cause| Err(Error::bug(cause))) {
        Ok(answer) => answer.into_response(),
        Err(error) => {
            let status = match error.kind() {
                ErrorKind::BadInput => StatusCode::UNPROCESSABLE_ENTITY,
                ErrorKind::Conflict => StatusCode::CONFLICT,
                _ => StatusCode::INTERNAL_SERVER_ERROR,
            };
            (status, error.to_string()).into_response()
        }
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
struct Upload {
    name: String,
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        match self {
            Self::Jpeg(bytes) => (
                [(header::CONTENT_TYPE, "image/jpeg"), (header::CACHE_CONTROL, "private, max-age=86400")],
                bytes,
            )
                .into_response(),
            other => Json(other).into_response(),
        }
    }
}

async fn ask(State(app): App, call: Call) -> Response {
    answer(move || app.session.handle(call)).await
}

async fn upload(State(app): App, Query(Upload { name }): Query<Upload>, bytes: Bytes) -> Response {
    answer(move || app.uploads.add(&name, &bytes).map(Json)).await
}

async fn read_uploads(State(app): App) -> Response {
    answer(move || app.session.handle(Call::Found { contents: app.uploads.read()? })).await
}

pub fn router(session: Arc<Session>, uploads: Uploads, guard: Guard) -> Router {
    let at = |path: &str| format!("/{}/{path}", guard.token);
    let picture = |app, Path((content, index, part)): Path<(String, usize, usize)>| {
        ask(app, Call::Picture { page: PageId { part, ..PageId::new(&content, index) } })
    };
    let mut router = Router::new()
        .route(&at("api/call"), post(|app, Json(call)| ask(app, call)))
        .route(&at("api/pages/{content}/{index}/{part}"), get(picture))
        .route(&at("api/uploads"), post(upload).layer(DefaultBodyLimit::max(limits::UPLOAD_BYTES)))
        .route(&at("api/read"), get(async |State(app): App| Json(app.uploads.progress())).post(read_uploads));
    for &(name, text) in ASSETS {
        router = router
            .route(&at(name.trim_end_matches("index.html")), get(move || async move { asset(name, text) }));
    }
    let shared = Arc::new(Shared { session, uploads });
    router.with_state(shared).layer(axum::middleware::from_fn_with_state(guard, guard::check))
}
