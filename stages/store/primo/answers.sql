-- name: answered
select key, fetched from answers as a
where source = ?1 and entity = 'record' and is_current and coalesce(checked, fetched) >= ?2 and not exists (
    select 1 from misses as m where m.key = a.key and m.source = ?1 and m.at > coalesce(checked, fetched)
)

-- name: denied
select distinct m.key from json_each(?3) as asked cross join misses as m on m.key = asked.value
where source = ?1 and at >= ?2

-- name: unlisted
select value from json_each(?2) as asked
where not exists (select 1 from listed where listed.key = asked.value and unit = ?1)

-- name: lost_and_denied
select distinct l.key from losses as l cross join misses as m using (key, source)
where l.source = ?1 and m.at >= l.at and not exists (select 1 from answers where key = l.key and source = ?1)
