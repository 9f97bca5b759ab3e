create table load_state (name text primary key, value) without rowid;
create table load_merges (subject text primary key, canonical_id text not null, evidence text not null) without rowid;

-- The user's scope and the sources' listings, so that enrich needs nothing but this database.
create table load_scopes (
    scope text primary key, kind text not null, title text, state text not null, gaps text not null,
    coverage text not null -- of a year in which nothing is missing
) without rowid;
create table load_journal_facts (
    scope text, list text, name text, value text, primary key (scope, list, name, value)
) without rowid;
create table load_corrections (canonical_id text, position integer, field text, value text, primary key (canonical_id, position));
-- `canonical_id` is what the entry claims to be. `digest` shows when its record has changed.
create table load_list_entries (
    list text, position integer, line integer, key text, entry_id text, canonical_id text, digest integer,
    primary key (list, position)
) without rowid;
create table load_watermarks (scope text primary key, through text) without rowid;
create table load_listing_ids (listing_id text, scope text, from_year integer not null, primary key (listing_id, scope)) without rowid;
create table load_listed (
    key text, listing_id text, source text not null, year integer, is_absent integer not null, primary key (key, listing_id)
) without rowid;
-- Publications that are kept up: those in scope, and those acquired. The rest have no row.
create table load_membership (n integer primary key, scope text, acquired text, is_listed integer);
create table load_acquired (key text primary key, reason text not null) without rowid;
-- Identifiers of which a source has said that it has nothing.
create table load_misses (key text, source text, primary key (key, source)) without rowid;

-- What changed since enrich last ran. Load clears these once enrich has caught up.
create table load_removed (
    n integer primary key, title text, names text, abstract text, other_names text, original_title text,
    journal text, subjects text
);
create table load_touched (key text primary key) without rowid;
create table load_stale_targets (target text primary key) without rowid;
create table load_stale_years (listing_id text, year integer);
create table load_stale_scopes (scope text primary key) without rowid;

-- Publications whose new records wait for the archive, where their other records are.
create table load_deferred (canonical_id text primary key) without rowid;

-- The full-text indexes hold no text, and are given it as `@texts_of_...` spells it (see `store/sql_terms.py`).
create virtual table enrich_search using fts5 (
    title, names, abstract, other_names, original_title, journal, subjects,
    content = '', tokenize = 'unicode61 remove_diacritics 2'
);
create table enrich_state (name text primary key, value) without rowid;
create table enrich_links (citing integer, cited integer, is_matched integer not null, primary key (citing, cited)) without rowid;
-- Only publications whose work is cited.
create table enrich_counts (n integer primary key, cited_by integer not null);
create index enrich_counts_by_count on enrich_counts (cited_by);
-- References that state no identifier. Position 0 is the publication itself, as something that they may name.
-- Here and in the other tables of members, `subkey` is 0 unless the block is divided (see `enrich/crowds.py`).
create table enrich_references (
    n integer, position integer, block integer, subkey integer default 0, cited integer, cited_work text,
    is_by_isbn integer, -- such a match outranks the one that the same reference has by its words
    form integer, -- shared by the references in a section that are read alike
    primary key (n, position, block, subkey)
) without rowid;
create index enrich_references_by_block on enrich_references (block, subkey);
-- The works that such references name, and that are not held.
create table enrich_cited_works (
    id text primary key, block integer not null, author text, year integer, title text, kind text not null,
    cited_by integer not null
) without rowid;
create index enrich_cited_works_by_count on enrich_cited_works (cited_by) where cited_by > 1;
-- Personal names. `position` holds the role too (see `place_of`), and `evidence` has a bit for each kind.
create table enrich_authorships (
    n integer, position integer, block integer not null, subkey integer default 0, person integer not null,
    evidence integer not null, primary key (n, position)
) without rowid;
create index enrich_authorships_by_block on enrich_authorships (block, subkey);
create index enrich_authorships_by_person on enrich_authorships (person);
-- A person within one block of names. `number` is their first authorship (see `number_of`), and `named_by` the one that
-- gives their name, if it is another. Of the rows that share an id, only one has `publications`.
create table enrich_people (
    number integer primary key, id text not null, named_by integer, publications integer, evidence integer not null
);
create index enrich_people_by_id on enrich_people (id);
create index enrich_people_by_count on enrich_people (publications);
create table enrich_wanted (target text primary key, votes integer not null) without rowid;
create index enrich_wanted_by_votes on enrich_wanted (votes desc, target);
-- The blocks in which each publication is compared with others, and the pairs that were found there.
create table enrich_compared (
    n integer, position integer, block integer, subkey integer, primary key (n, position, block, subkey)
) without rowid;
create index enrich_compared_by_block on enrich_compared (block, subkey);
create table enrich_duplicates (
    id text, other_id text, block integer, verdict text not null, strength integer not null, evidence text not null,
    primary key (id, other_id, block)
) without rowid;
create index enrich_duplicates_by_block on enrich_duplicates (block);
create index enrich_duplicates_by_other on enrich_duplicates (other_id);
-- Only works of several publications.
create table enrich_works (id text primary key, work_id text not null, n integer not null, work_n integer not null) without rowid;
create index enrich_works_by_number on enrich_works (n, work_n);
create index enrich_works_by_work on enrich_works (work_id);
-- Each way in which works give their container. Only an article's has `issns` or a journal.
create table enrich_journal_spellings (
    number integer primary key, name text not null, issns text not null, is_article integer not null,
    publications integer not null default 0, journal_id text, unique (name, issns, is_article)
);
-- A key is one of a spelling's ISSNs, or its name as it is compared.
create table enrich_journal_keys (key text, spelling integer, primary key (key, spelling)) without rowid;
create index enrich_journal_keys_by_spelling on enrich_journal_keys (spelling);
-- `journal_id` repeats the spelling's, since SQLite starts from an index across one outer join and not across two.
create table enrich_journal_members (n integer primary key, spelling integer not null, journal_id text);
create index enrich_journal_members_by_journal on enrich_journal_members (journal_id) where journal_id is not null;
create index enrich_journal_members_by_spelling on enrich_journal_members (spelling);
create table enrich_journals (id text primary key, name text, issns text not null, publications integer not null) without rowid;
create table enrich_institution_spellings (
    number integer primary key, ror text not null, name text not null, country text not null,
    publications integer not null default 0, unique (ror, name, country)
);
create table enrich_institution_members (n integer, spelling integer, primary key (n, spelling)) without rowid;
create index enrich_institution_members_by_spelling on enrich_institution_members (spelling);
create table enrich_coverage (
    scope text not null, year integer, listed integer not null, held integer not null, excluded integer not null,
    absent integer not null, missing integer not null, status text not null
);
create index enrich_coverage_by_scope on enrich_coverage (scope, year);
create index enrich_coverage_incomplete on enrich_coverage (scope) where status = 'incomplete';
create index enrich_links_by_cited on enrich_links (cited);

create table load_collections (
    listing_id text primary key, name text not null, in_scope integer not null, status text not null, total integer,
    mapping text not null, paused_since text
) without rowid;
create table load_waiting_records (source text, key text);
create table load_removed_records (
    m integer primary key, title text, creators text, description text, contributors text, subjects text, other_script text
);
-- The blocks of `enrich_references` in which a record's title and author fall.
create table enrich_record_blocks (m integer, block integer, primary key (m, block)) without rowid;
create index enrich_record_blocks_by_block on enrich_record_blocks (block);
-- Records that are a book by title and author. `book` is the id of a publication or of a cited work.
-- The rows of a block that has left `enrich_references` no longer count.
create table enrich_holdings (
    block integer, m integer, book text, evidence text not null, primary key (block, m, book)
) without rowid;
create table enrich_collection_coverage (
    scope text primary key, listed integer not null, held integer not null, missing integer not null, status text not null
) without rowid;
create virtual table enrich_record_search using fts5 (
    title, creators, description, contributors, subjects, other_script,
    content = '', tokenize = 'unicode61 remove_diacritics 2'
);
