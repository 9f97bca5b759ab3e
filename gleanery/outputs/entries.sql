-- name: publication
-- The view's `is_retracted` reads every retraction first, which is too dear for one row at a time.
select v.id, work_id, v.doi, v.type, v.title, v.year, v.date, v.container_title, v.series, v.volume, v.issue, v.pages,
    v.article_number, v.publisher, v.publisher_place, v.edition, v.language, v.url, v.abstract, v.is_open_access,
    v.open_access_url, cited_by, in_scope,
    @p_is_retracted as is_retracted
from load_publications as p cross join publications as v on v.id = p.id where p.n = ?

-- name: people
select role, family, given, suffix, is_organisation, orcid from @contributors_of_n order by role, position

-- name: numbers
select scheme, value from load_identifiers where n = ?1 and scheme in ('isbn', 'issn')
union all
select scheme, value from load_identifiers where n = (select book from enrich_containers where n = ?1)
    and scheme = 'isbn' and not exists (select 1 from load_identifiers where n = ?1 and scheme = 'isbn')

-- name: record
select name as collection, record_id as id, title, type, year, cast(year as text) as date, publisher, url,
    description as abstract, json_extract(languages, '$[0]') as language, in_scope,
    (select min(value) from load_record_identifiers where m = r.m and scheme = 'doi') as doi, creators, contributors, other
from load_records as r join load_collections using (listing_id) where m = ?

-- name: record_numbers
select scheme, value from load_record_identifiers where m = ? and scheme in ('isbn', 'issn')
