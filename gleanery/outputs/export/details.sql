-- name: values
select original_title, genre, resource_type, version, online_date, journal_id,
    (select name from enrich_journals where id = v.journal_id) as journal,
    container_id, open_access_status, cited_by_world, cited_by_world_date, contributors_cut, acquired, sources
from publications as v where id = (select id from load_publications where n = ?)

-- name: contributors
-- The same rows, in the same order, as `people` in entries.sql.
select @person_of_c, author_id, affiliations
from @contributors_of_n as c order by role, position

-- name: scopes
-- Every scope under which `--scope` finds it.
select scope from load_membership where n = :n and scope is not null
union
select u.scope from load_identifiers as i cross join load_listed as l on l.key = i.value
cross join load_listing_ids as u using (listing_id) where i.n = :n and coalesce(l.year >= u.from_year, true)
order by 1

-- name: field_sources
select field, source from field_sources where publication_id = :id order by field

-- name: identifiers
select scheme, value from identifiers where publication_id = :id order by scheme, value

-- name: subjects
select subjects from load_details where n = :n

-- name: licences
select licences from load_details where n = :n

-- name: funders
select funders from load_details where n = :n

-- name: topics
select name, openalex, score, subfield, field, domain
from load_topics cross join load_topic_names using (topic) where n = :n order by position

-- name: relations
select type, target, date from load_relations where n = :n order by type, target, date

-- name: references
select doi, text, author, year, title, container, volume, issue, page, isbn, cited_id, cited_work
from reference_lists where publication_id = :id order by position

-- name: citations
select cited_id, cited_doi, cited_openalex, evidence from citations where citing_id = :id order by 1, 2, 3

-- name: record
select m, subjects from load_records join load_collections using (listing_id) where record_id = ? and name = ?
order by load_records.status != 'present', listing_id

-- name: record_identifiers
select scheme, value from load_record_identifiers where m = ?
