-- name: spellings
select c.family || coalesce(', ' || c.given, '') as name, count(*) as publications
from enrich_people as e cross join enrich_authorships as a on a.person = e.number
cross join load_contributors as c on @c_is_of_a
where e.id = ? group by 1 order by 2 desc, 1

-- name: affiliations
select json_extract(place.value, '$.ror') as ror, min(json_extract(place.value, '$.name')) as name,
    count(distinct a.n) as publications, min(p.year) as first, max(p.year) as last
from enrich_people as e cross join enrich_authorships as a on a.person = e.number
cross join load_contributors as c on @c_is_of_a
cross join load_publications as p on p.n = a.n cross join json_each(c.affiliations) as place
where e.id = ? group by coalesce(ror, json_extract(place.value, '$.name')) order by 3 desc, 2
