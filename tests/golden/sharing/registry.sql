PRAGMA user_version = 1;
CREATE TABLE documents (
        row INTEGER PRIMARY KEY, type TEXT NOT NULL, id TEXT NOT NULL, about TEXT NOT NULL,
        body BLOB NOT NULL, UNIQUE (type, id));
INSERT INTO "documents" VALUES(1,'registration','/nowhere/café','',X'82AE736368656D615F76657273696F6E01A26964AE2F6E6F77686572652F636166C3A9');
CREATE INDEX documents_about ON documents (about);
CREATE INDEX documents_in_order ON documents (type, row);
