-- name: publication
select p.*, @borrowed_by_p as borrowed, j.id as journal_id, j.name as journal, d.subjects, d.licences, d.funders, s.scope,
    coalesce((select cited_by from enrich_counts where n = p.n), 0) as cited_by,
    (select book from enrich_containers where n = p.n) as book,
    @p_is_retracted as stands_retracted
from load_publications as p left join load_details as d on d.n = p.n left join load_membership as s on s.n = p.n
left join enrich_journal_members as m on m.n = p.n left join enrich_journals as j on j.id = m.journal_id
where p.n = ?

-- name: contributors
select c.role, coalesce(c.given || ' ', '') || c.family || coalesce(' ' || c.suffix, '') as name, c.affiliations, @person_of_c as id
from @contributors_of_n as c order by c.role, c.position

-- name: identifiers
select scheme, value from load_identifiers where n = :n and value not glob 'pmid:*' and scheme != 'entry'

-- name: topics
select name from load_topics cross join load_topic_names using (topic) where n = :n order by position

-- name: notes
select source, note from load_notes where n = :n

-- name: relations
-- A notice that names this work is turned round, to read as the work's own record would say it.
select type, target, max(date) as date from (
    select type, coalesce((select id from load_identifiers cross join load_publications using (n) where value = target), target)
        as target, date
    from load_relations where n = :n and type != 'edition-of'
    union all
    select 'updated-by:' || substr(r.type, 9), notice.id, r.date
    from load_relations as r cross join load_publications as notice using (n)
    where r.target = :id and r.type glob 'updates:*'
) group by type, target order by type, target

-- name: copies
select id from enrich_works where work_id = (select work_id from enrich_works where id = :id) union select :id

-- name: chapters
select c.n from enrich_containers as c cross join load_publications as p using (n)
where c.book = :n order by cast(p.pages as integer), p.id
