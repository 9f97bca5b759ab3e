-- name: publication
select id, work_id, doi, type, title, year, date, container_title, series, volume, issue, pages, article_number,
    publisher, publisher_place, edition, language, url, abstract, is_retracted, is_open_access, open_access_url,
    cited_by, in_scope
from publications where id = (select id from load_publications where n = ?)

-- name: people
-- As in the view `contributors`, a chapter without editors has its book's.
select role, family, given, suffix, is_organisation, orcid from (
    select * from load_contributors where n = ?1
    union all
    select * from load_contributors where n = (select book from enrich_containers where n = ?1) and role = 'editor'
        and not exists (select 1 from load_contributors where n = ?1 and role = 'editor')
) order by role, position

-- name: numbers
select scheme, value from load_identifiers where n = ?1 and scheme in ('isbn', 'issn')
union all
select scheme, value from load_identifiers where n = (select book from enrich_containers where n = ?1)
    and scheme = 'isbn' and not exists (select 1 from load_identifiers where n = ?1 and scheme = 'isbn')

-- name: record
select name as collection, record_id as id, title, type, year, cast(year as text) as date, publisher, url,
    description as abstract, json_extract(languages, '$[0]') as language, in_scope,
    (select min(value) from load_record_identifiers where m = r.m and scheme = 'doi') as doi, creators, contributors
from load_records as r join load_collections using (unit) where m = ?

-- name: record_numbers
select scheme, value from load_record_identifiers where m = ?
