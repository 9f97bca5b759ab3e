-- name: most_cited_references
select cited from enrich_links cross join load_publications as p on p.n = cited left join enrich_counts as c on c.n = cited
where citing = ? order by c.cited_by desc, p.id limit ?

-- name: links
select citing, cited from json_each(?1) as one cross join json_each(?1) as other
cross join enrich_links on citing = one.value and cited = other.value
