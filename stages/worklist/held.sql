-- name: one_sided
select doi, sources like '%crossref%', scope, year
from load_publications indexed by load_publications_one_sided cross join load_standing using (n)
where doi is not null and sources not like 'crossref,openalex%'
order by scope, year desc, doi

-- name: kept
select scope, year from load_identifiers cross join load_standing using (n) cross join load_publications using (n)
where value = ? and scheme = 'openalex'

-- name: stale
select key from answers indexed by answers_by_age
where source = 'openalex' and is_current and coalesce(checked, fetched) < ? and entity = 'work'
order by coalesce(checked, fetched)

-- name: denied
select misses.key, answers.subject, max(misses.at) from misses cross join answers using (key, source)
where misses.key between 'W' and 'X' and is_current and subject is not null
group by misses.key
