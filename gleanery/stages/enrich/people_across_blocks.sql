-- An authorship's identifier counts only if its evidence has the bit: 1 for an ORCID, 2 for an author id.

-- name: corrections
select canonical_id, field, value from load_corrections where field in (?, ?) order by 1, 2, 3

-- name: sharing_an_id
with ids as (
    select c.orcid as id, a.person from load_contributors as c
    cross join enrich_authorships as a on a.n = c.n and a.position = @place_of_c
    where c.orcid is not null and a.evidence & 1
    union all
    select c.author_id, a.person from load_contributors as c
    cross join enrich_authorships as a on a.n = c.n and a.position = @place_of_c
    where c.author_id is not null and a.evidence & :kinds & 2
)
select json_group_array(distinct person) from ids group by id having min(person) < max(person)

-- name: former_company
select number from enrich_people as e where id in (select id from temp.former_enrich_people)
    and not exists (select 1 from enrich_authorships where person = e.number and +block in temp.redone_enrich_people)
union
-- Those who had to give up an ORCID to someone who may now be gone.
select a.person from load_contributors as c
cross join enrich_authorships as a on a.n = c.n and a.position = @place_of_c cross join enrich_people as e on e.number = a.person
where c.orcid in (select id from temp.former_enrich_people) and a.evidence & 1 and e.id != c.orcid

-- name: redone
select person from enrich_authorships where block in temp.redone_enrich_people and evidence & :kinds

-- name: neighbours
with own as materialized (
    select distinct a.person, iif(a.evidence & 1, c.orcid, null) as orcid, iif(a.evidence & :kinds & 2, c.author_id, null) as author_id
    from enrich_authorships as a cross join load_contributors as c on c.n = a.n and c.role = @role_of_a and c.position = a.position / 8
    where a.person in (select value from json_each(:numbers)) and a.evidence & :kinds
), ids as (
    select c.orcid as id, a.person from load_contributors as c
    cross join enrich_authorships as a on a.n = c.n and a.position = @place_of_c
    where c.orcid in (select orcid from own) and a.evidence & 1
    union all
    select c.author_id, a.person from load_contributors as c
    cross join enrich_authorships as a on a.n = c.n and a.position = @place_of_c
    where c.author_id in (select author_id from own) and a.evidence & 2
)
select value from (select json_group_array(person) as people from ids group by id having min(person) < max(person)),
    json_each(people)

-- name: authorships
select coalesce(nullif(p.year, 0), :undated), p.id, a.position, a.n, a.person, a.evidence, c.family, c.given,
    iif(a.evidence & 1, c.orcid, null), iif(a.evidence & 2, c.author_id, null)
from enrich_authorships as a cross join load_contributors as c on c.n = a.n and c.role = @role_of_a and c.position = a.position / 8
cross join load_publications as p on p.n = a.n
where a.person in (select value from json_each(:numbers))

-- name: follow
update enrich_people set id = ?, publications = null where number = ?

-- name: lead
update enrich_people set named_by = ?, publications = ?, evidence = ? where number = ?
