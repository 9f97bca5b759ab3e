-- name: publications
select p.n, p.id, p.title, p.year, p.type, p.genre, p.volume, p.issue, p.pages, p.is_open_access, j.id as journal_id,
    coalesce(j.name, p.container_title, p.publisher) as source,
    coalesce((select cited_by from enrich_counts where n = p.n), 0) as cited_by,
    @p_is_retracted as is_retracted
from json_each(?) as wanted cross join load_publications as p on p.n = wanted.value
left join enrich_journal_members as m on m.n = p.n left join enrich_journals as j on j.id = m.journal_id
order by wanted.key

-- name: people
-- Its authors, or else whoever has the next role.
select coalesce(c.given || ' ', '') || c.family as name, @person_of_c as id
from load_contributors as c where c.n = ?1 and c.role = (select min(role) from load_contributors where n = ?1)
order by c.position limit ?2

-- name: records
select r.record_id as id, c.name as collection, r.title, r.year, r.type,
    coalesce(nullif(r.creators, '[]'), r.contributors, '[]') as names,
    coalesce(r.publisher, c.name) as source, null as journal_id, null as genre, null as volume, null as pages,
    0 as cited_by, 0 as is_retracted, 0 as is_open_access
from json_each(?) as wanted cross join load_records as r on r.m = wanted.value join load_collections as c using (listing_id)
order by wanted.key

-- name: record_number
select m from load_collections cross join load_records using (listing_id) where name = ? and record_id = ?

-- name: publication_number
select n from load_publications where id = ?
