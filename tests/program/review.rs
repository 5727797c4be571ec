//! The review server, as the page talks to it. `browser/` tests the page itself.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::common::{copy_folder, games, program, text, truth};

struct Server {
    child: Child,
    host: String,
    token: String,
}

impl Server {
    fn start(workspace: &Path, inputs: &[&str]) -> Self {
        let mut command = program();
        command.args(["review", "--no-open", "-qo"]).arg(workspace).args(inputs).stdout(Stdio::piped());
        let (mut child, mut address) = (command.spawn().unwrap(), String::new());
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let parts: Vec<&str> = address.split('/').collect();
        Self { child, host: parts[2].to_owned(), token: parts[3].to_owned() }
    }

    fn send(&self, line: &str, headers: &str, body: &[u8]) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let head = format!(
            "{line} HTTP/1.0\r\n{headers}content-type: application/json\r\ncontent-length: {}\r\n\r\n",
            body.len()
        );
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        let answer = String::from_utf8_lossy(&answer);
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn ask(&self, method: &str, path: &str, body: &[u8]) -> (u16, String) {
        self.send(&format!("{method} /{}/{path}", self.token), &format!("host: {}\r\n", self.host), body)
    }

    fn call(&self, call: &Value) -> (u16, String) {
        self.ask("POST", "api/call", call.to_string().as_bytes())
    }

    fn get(&self, call: &Value) -> Value {
        serde_json::from_str(&self.call(call).1).unwrap()
    }

    fn game(&self, id: &str) -> Value {
        self.get(&json!({"call": "game", "id": id}))
    }

    fn ids(&self) -> Vec<String> {
        self.get(&json!({"call": "list"}))["rows"]
            .as_array()
            .unwrap()
            .iter()
            .map(|game| game["id"].as_str().unwrap().to_owned())
            .collect()
    }

    fn try_edit(&self, id: &str, edit: &Value) -> (u16, String) {
        self.call(&json!({"call": "change", "id": id, "revision": self.game(id)["revision"], "change": edit}))
    }

    fn edit(&self, id: &str, edit: &Value) -> Value {
        let (status, body) = self.try_edit(id, edit);
        assert_eq!(status, 200, "{body}");
        serde_json::from_str(&body).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn stored(workspace: &Path) -> Vec<String> {
    games(&text(workspace.join("games.pgn")))
}

#[test]
fn only_the_page_itself_is_answered() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &[]);
    let (own, host) = (format!("GET /{}/api/read", server.token), format!("host: {}\r\n", server.host));
    assert!(server.host.starts_with("127.0.0.1:") && server.token.len() == 32);
    assert_eq!(server.send(&own, &format!("{host}origin: http://{}\r\n", server.host), b"").0, 200);
    for (line, headers) in [
        ("GET /api/read", host.clone()),
        ("GET /", host.clone()),
        (&own.replace(&server.token, &"0".repeat(32)), host.clone()),
        (&own, String::new()),
        (&own, host.replace("127.0.0.1", "example.org")),
        (&own, format!("{host}origin: http://example.org\r\n")),
        (&own, format!("{host}origin: null\r\n")),
    ] {
        assert_eq!(server.send(line, &headers, b"").0, 403, "{line} {headers}");
    }
    for path in ["workspace.json", "api/pages/..%2Fworkspace.json/0/0"] {
        let (status, body) = server.ask("GET", path, b"");
        assert!(status >= 400 && !body.contains("format"), "{path}");
    }
    for call in
        [json!({"call": "game", "id": "../workspace"}), json!({"call": "pairings", "name": "../workspace"})]
    {
        assert_eq!(server.call(&call).0, 422, "{call}");
    }
}

#[test]
fn an_upload_stays_in_the_workspace_and_junk_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &[]);
    assert_eq!(server.ask("POST", "api/uploads?name=a.jpg", b"junk").0, 422);
    assert_eq!(
        server
            .ask("POST", "api/uploads?name=..%2F..%2F%3Cb%3E.jpg", &fs::read("samples/latin.jpg").unwrap())
            .0,
        200
    );
    assert_eq!(server.ask("POST", "api/read", b"").0, 200);
    assert!(folder.path().join("uploads/2-.._..__b_.jpg").exists());
    assert_eq!(stored(folder.path()), [truth("latin")]);
    assert!(fs::read_to_string(folder.path().join("report.csv")).unwrap().contains("1-a.jpg"));
}

#[test]
fn a_correction_outlives_a_second_tab_and_a_batch() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &["samples/english.jpg"]);
    let id = server.ids().remove(0);
    let stale = json!({"call": "change", "id": id, "revision": server.game(&id)["revision"], "change": {"do": "end", "ply": 2}});
    server.edit(&id, &json!({"do": "play", "ply": 39, "text": "Ba6"}));
    server.edit(&id, &json!({"do": "check", "checked": true}));
    assert_eq!(server.call(&stale).0, 409);
    let corrected = stored(folder.path());
    assert!(corrected[0].contains("20. Ke2 Ba6"), "{corrected:?}");

    assert_eq!(run!("batch", "samples/english-copy.jpg", "samples/german.jpg", "-o", folder.path()).code, 0);
    assert_eq!(stored(folder.path()), [corrected[0].clone(), truth("german")]);
    let game = server.game(&id);
    assert!(game["checked"] == true && game["pages"].as_array().unwrap().len() == 2);
}

#[test]
fn games_are_split_and_joined_and_a_batch_respects_it() {
    let folder = tempfile::tempdir().unwrap();
    let pages = ["samples/russian-front.jpg", "samples/russian-back.jpg"];
    let server = Server::start(folder.path(), &pages);
    let id = server.ids().remove(0);
    server.edit(&id, &json!({"do": "split", "page": [0, 1]}));
    run!("batch", pages[0], pages[1], "-o", folder.path());
    assert!(server.ids().len() == 2 && stored(folder.path())[0].ends_with("20. Kh1 Ng4 *"));
    server.edit(&id, &json!({"do": "undo"}));
    assert_eq!((server.ids().len(), stored(folder.path())), (1, vec![truth("russian")]));
    server.edit(&id, &json!({"do": "redo"}));
    let other = server.ids().into_iter().find(|other| *other != id).unwrap();
    server.edit(&id, &json!({"do": "join", "other": other, "copy": false}));
    assert_eq!((server.ids().len(), stored(folder.path())), (1, vec![truth("russian")]));
}

#[test]
fn a_page_is_turned_and_given_a_grid_by_hand() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &["samples/german.jpg"]);
    let id = server.ids().remove(0);
    let cells = server.game(&id)["reading"]["cells"].clone();
    assert_eq!(server.edit(&id, &json!({"do": "turn", "page": [0, 0]}))["pages"][0]["turns"], 1);
    assert!(stored(folder.path()).is_empty());
    let corners = [(0, 0), (1, 1), (9, 2), (8, 3)].map(|(cell, corner)| &cells[cell]["corners"][corner]);
    server.edit(
        &id,
        &json!({"do": "grid", "page": [0, 0], "blocks": [{"corners": corners, "rows": 5, "gap": 0}]}),
    );
    assert_eq!(stored(folder.path()), ["1. e4 c6 2. d4 d5 3. Nc3 dxe4 4. Nxe4 Nf6 5. Qd3 e5 *"]);
    let flat = json!({"do": "grid", "page": [0, 0], "blocks": [{"corners": [[0, 0], [0, 0], [0, 0], [0, 0]], "rows": 5, "gap": 0}]});
    assert_eq!(server.try_edit(&id, &flat).0, 422);
}

#[test]
fn a_game_of_format_1_keeps_its_history_and_its_picture() {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(Path::new("tests/data/format-1"), folder.path());
    let workspace = folder.path().join("workspace");
    let server = Server::start(&workspace, &[]);
    let id = server.ids().remove(0);
    let mut game = server.game(&id);
    assert!(game["checked"] == true && game["reading"]["tags"]["Round"] == "7");
    assert_eq!(
        server
            .ask(
                "GET",
                &format!("api/pages/{}/0/0", game["pages"][0]["id"]["content"].as_str().unwrap()),
                b""
            )
            .0,
        200
    );
    while game["canUndo"] == true {
        game = server.edit(&id, &json!({"do": "undo"}));
    }
    assert!(stored(&workspace)[0].ends_with("6. dxe5 Qa5+ *"));
}
