-- The files that `quiz` or `export` has read. A path is absolute, and in bytes since it may not be text.
CREATE TABLE files (
    path BLOB PRIMARY KEY,
    stamp TEXT NOT NULL,
    dialect TEXT
);

-- What each id last stood for. Copies of a note in several files share an id.
CREATE TABLE notes (
    id TEXT NOT NULL,
    file BLOB NOT NULL,
    deck TEXT NOT NULL,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    is_present INTEGER NOT NULL,
    PRIMARY KEY (id, file)
);

CREATE TABLE former_wordings (
    note TEXT NOT NULL,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    PRIMARY KEY (note, question, answer)
) WITHOUT ROWID;

-- Each note as it was last exported. `cards` lists its cards' numbers, parted by spaces.
CREATE TABLE exports (
    note TEXT PRIMARY KEY,
    digest TEXT NOT NULL,
    deck TEXT NOT NULL,
    is_cloze INTEGER NOT NULL,
    cards TEXT NOT NULL,
    file BLOB NOT NULL,
    modified INTEGER NOT NULL,
    is_removed INTEGER NOT NULL
);
