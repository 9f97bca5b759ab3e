-- Today's private tables from a snapshot's. A change to the schema needs its counterpart here, and whatever reads a
-- column that version 1 lacks must still open tests/fixtures/snapshot-1.tar.xz.

-- name: publications
insert into load_publications (
    id, doi, sources, type, year, is_retracted, is_open_access, date, online_date, title, names, container_title, series,
    volume, issue, pages, article_number, publisher, publisher_place, edition, language, url, open_access_status,
    open_access_url, contributors_cut, genre, original_title, cited_by_world, cited_by_world_date, resource_type, version,
    abstract, borrowing
)
select id, doi, sources, type, year, is_retracted, is_open_access, date, online_date, title, names, container_title, series,
    volume, issue, pages, article_number, publisher, publisher_place, edition, language, url, open_access_status,
    open_access_url, contributors_cut, genre, original_title, cited_by_world, cited_by_world_date, resource_type, version,
    abstract,
    (select shared_id(json_group_object(field, source)) from frozen.field_sources where publication_id = p.id and field != '*')
from frozen.publications as p;
insert into load_borrowings (borrowing, borrowed)
select borrowing, (select json_group_object(field, source) from frozen.field_sources where publication_id = p.id and field != '*')
from load_publications as p group by borrowing;
insert into load_details (n, subjects, licences, funders, short_refs)
select n,
    nullif((select json_group_array(subject) from frozen.subjects where publication_id = p.id), '[]'),
    -- Patching an empty object leaves out the nulls.
    nullif((
        select json_group_array(json_patch('{}', json_object('url', url, 'applies_to', applies_to, 'start', start, 'name', name)))
        from frozen.licences where publication_id = p.id
    ), '[]'),
    nullif((
        select json_group_array(json_patch('{}', json_object('name', name, 'doi', doi, 'awards', json(awards), 'ror', ror)))
        from frozen.funders where publication_id = p.id
    ), '[]'),
    nullif((
        select json_group_array(json_patch('{}', json_object(
            'd', doi, 'x', text, 'a', author, 'y', year, 't', title, 'c', container, 'v', volume, 'i', issue, 'p', page, 'n', isbn
        )))
        from frozen.reference_lists where publication_id = p.id
    ), '[]')
from load_publications as p;
create temp table workplaces (
    publication_id text, role text, position integer, places text, primary key (publication_id, role, position)
) without rowid;
insert into workplaces
select publication_id, role, position, json_group_array(json_patch('{}', json_object('name', name, 'ror', ror, 'country', country)))
from frozen.affiliations group by publication_id, role, position;
create temp view own_contributors as
select p.n, c.* from frozen.contributors as c cross join load_publications as p on p.id = c.publication_id
where c.role != 'editor' or c.publication_id not in (select publication_id from frozen.chapters where not has_own_editors);
insert into load_contributors (n, role, position, family, given, suffix, is_organisation, orcid, author_id, affiliations)
select n, role, position, family, given, suffix, is_organisation, orcid, openalex, places
from own_contributors left join workplaces using (publication_id, role, position);
update load_publications as p set other_names = (
    select group_concat(family || coalesce(', ' || given, ''), '; ') from load_contributors where n = p.n and role != 'author'
) where n in (select n from load_contributors group by n having min(role = 'author') < max(role = 'author'));
insert or ignore into load_identifiers (n, scheme, value)
select n, scheme, value from frozen.identifiers cross join load_publications on id = publication_id
where scheme != 'isbn' or publication_id not in (select publication_id from frozen.chapters where not has_own_isbn)
union all
select n, scheme, 'pmid:' || value from frozen.identifiers cross join load_publications on id = publication_id where scheme = 'pmid';
insert or ignore into load_cites (n, target, is_preferred, scheme)
select n, target, is_preferred, case scheme_of(target) when 'doi' then @cited_doi when 'openalex' then @cited_openalex end
from (
    select citing_id, coalesce(cited_id, cited_doi, cited_openalex) as target, 1 as is_preferred
    from frozen.citations where evidence = 'stated'
    union all
    select citing_id, target, 0 from frozen.uncounted_citations
) cross join load_publications on id = citing_id;
insert into load_topics (n, position, topic, score)
select n, position, shared_id(name, openalex, subfield, field, domain), score
from frozen.topics cross join load_publications on id = publication_id;
insert or ignore into load_topic_names (topic, name, openalex, subfield, field, domain)
select shared_id(name, openalex, subfield, field, domain), name, openalex, subfield, field, domain from frozen.topics;
insert into load_relations (n, type, target, date)
select n, r.type, target, r.date from frozen.relations as r cross join load_publications on id = publication_id;
insert into load_notes (n, source, key, note)
select n, source, id, note from frozen.record_notes cross join load_publications on id = publication_id;
insert into load_set_aside (canonical_id, source, key, fate, rule, reason)
select key, source, key, fate, rule, reason from frozen.set_aside;
insert or ignore into load_merges (subject, canonical_id, evidence) select identifier, publication_id, evidence from frozen.merges;
insert or ignore into load_corrections (canonical_id, position, field, value)
select publication_id, position, field, value from frozen.corrections

-- name: inferences
insert into enrich_works (id, work_id, n, work_n)
select id, f.work_id, p.n, coalesce((select n from load_publications where id = f.work_id), min(p.n) over (partition by f.work_id))
from frozen.publications as f cross join load_publications as p using (id)
where f.work_id in (select work_id from frozen.publications where work_id != id);
insert into enrich_duplicates (block, id, other_id, verdict, strength, evidence)
select rowid, publication_id, other_id, verdict, 0, evidence from frozen.duplicates
where publication_id < other_id and evidence != 'corrections.csv';
insert into enrich_counts (n, cited_by)
select n, cited_by from frozen.publications cross join load_publications using (id) where cited_by;
insert into enrich_links (citing, cited, is_matched)
select citing.n, cited.n, evidence = 'matched' from frozen.citations
cross join load_publications as citing on citing.id = citing_id cross join load_publications as cited on cited.id = cited_id;
insert or ignore into enrich_wanted (target, votes) select target, cited_by from frozen.missing_cited;
insert into enrich_containers (n, book)
select p.n, book.n from frozen.publications as f cross join load_publications as p using (id)
cross join load_publications as book on book.id = f.container_id;
-- Each cited work gets a block of its own, and the references to a held one the negative of its number.
insert into enrich_cited_works (block, id, author, year, title, kind, cited_by)
select rowid, id, author, year, title, kind, cited_by from frozen.cited_works where publication_id is null;
insert into enrich_references (n, position, block, cited, cited_work)
select p.n, position, coalesce(g.block, -cited.n, 0), cited.n, iif(cited.n is null, r.cited_work, null)
from frozen.reference_lists as r cross join load_publications as p on p.id = r.publication_id
left join load_publications as cited on cited.id = r.cited_id left join enrich_cited_works as g on g.id = r.cited_work
where coalesce(r.cited_id, r.cited_work) is not null
    and not exists (select 1 from load_identifiers where value = r.doi and n = cited.n);
create temp table named as
select n, @place_of_c as place, person_id, family || coalesce(', ' || given, '') || coalesce(', ' || suffix, '') as name
from own_contributors as c where person_id is not null;
insert into enrich_people (number, id, named_by, publications, evidence)
select min(n << 24 | place), e.id, min(n << 24 | place) filter (where named.name = e.name),
    e.publications, evidence_bits(e.evidence)
from named cross join frozen.people as e on e.id = person_id group by person_id;
insert into enrich_authorships (n, position, block, person, evidence)
select n, place, number, number, evidence from named cross join enrich_people on id = person_id

-- name: scope
insert into load_scopes (scope, kind, title, state, gaps, coverage) select scope, kind, title, listing, '[]', '' from frozen.scopes;
insert into load_watermarks (scope, through) select scope, listed_through from frozen.scopes;
insert into load_listing_ids (listing_id, scope, from_year) select listing_id, scope, from_year from frozen.scope_listings;
insert or ignore into load_listed (key, listing_id, source, year, is_absent)
select identifier, listing_id, source, year, is_absent from frozen.listed;
insert into load_membership (n, scope, acquired, is_listed)
select n, scope, acquired, exists (select 1 from load_identifiers as i cross join load_listed on key = value where i.n = p.n)
from frozen.publications cross join load_publications as p using (id) where coalesce(scope, acquired) is not null;
insert into load_list_entries (list, position, line, key, canonical_id)
select list, position, line, key, publication_id from frozen.list_entries;
insert or ignore into load_journal_facts (scope, list, name, value) select scope, list, name, value from frozen.journal_facts;
insert into enrich_coverage (scope, year, listed, held, excluded, absent, missing, status)
select scope, year, listed, held, excluded, absent, missing, status from frozen.coverage where scope in (select scope from load_scopes)

-- name: collections
insert into load_collections (listing_id, name, in_scope, status, mapping)
select collection, collection, max(in_scope), '', '' from frozen.collection_records group by collection;
insert or ignore into load_records (
    listing_id, record_id, status, title, type, year, publisher, description, url, rights_uri, copies_owned, copies_available,
    holds, availability, creators, contributors, dates, subjects, languages, identifiers, rights, links, thumbnails, other, notes,
    original_script
)
select collection, record_id, status, title, type, year, publisher, description, url, rights_uri, copies_owned, copies_available,
    holds, availability, creators, contributors, dates, subjects, languages, identifiers, rights, links, thumbnails, other, notes,
    original_script
-- The join supplies the columns that an earlier snapshot lacks.
from frozen.collection_records natural left join (select null as original_script where 0);
update load_records set findings = f.findings from (
    select collection, record_id as id, json_group_array(json_array(kind, value)) as findings from frozen.findings group by 1, 2
) as f where record_id = f.id and listing_id = f.collection;
insert or ignore into load_record_identifiers (m, scheme, value)
select m, scheme, value from frozen.record_identifiers as i cross join load_records as r using (record_id) where listing_id = collection;
insert into load_deliverables (m, kind, id, legacy_id, body)
select m, kind, id, legacy_id, body from frozen.folio_records cross join load_records using (record_id) where listing_id = collection;
insert or ignore into enrich_holdings (block, m, book, evidence)
select coalesce(g.block, -p.n, 0), m, work_id, evidence from frozen.collection_works cross join load_records using (record_id)
left join enrich_cited_works as g on g.id = work_id left join load_publications as p on p.id = work_id
where listing_id = collection and evidence != 'an identifier';
insert or ignore into enrich_references (n, position, block) select -block, 0, block from enrich_holdings where block <= 0

-- name: collection_coverage
delete from enrich_collection_coverage;
insert into enrich_collection_coverage (scope, listed, held, missing, status)
select scope, listed, held, missing, status from frozen.coverage where scope not in (select scope from load_scopes)
