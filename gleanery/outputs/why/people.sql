-- name: authorships
select p.id, a.position, p.year, c.family || coalesce(', ' || c.given, ''), a.evidence
from enrich_people as e cross join enrich_authorships as a on a.person = e.number
cross join load_contributors as c on @c_is_of_a
cross join load_publications as p on p.n = a.n
where e.id = ? order by p.year, p.id, a.position

-- name: names
select a.position, c.family || coalesce(', ' || c.given, ''), a.evidence, e.id,
    (select max(publications) from enrich_people where id = e.id)
from load_publications as p cross join load_contributors as c on c.n = p.n
cross join enrich_authorships as a on a.n = c.n and a.position = @place_of_c cross join enrich_people as e on e.number = a.person
where p.id = ? order by c.role, c.position

-- name: corrections
select field, value from load_corrections
where canonical_id = ? and field in ('same_person', 'different_person') and value glob ? order by position
