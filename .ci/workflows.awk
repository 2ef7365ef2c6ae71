# Writes each workflow that the Markdown files show into `folder`, twice: as it is pasted, and
# pointed at a local action, so that actionlint checks its inputs too.
/^```yaml$/ { inside = 1; yaml = ""; next }
inside && !/^```$/ { yaml = yaml $0 "\n"; next }
inside {
  inside = 0
  # GitLab's job is no workflow.
  if (yaml !~ /\njobs:\n/) next
  name = FILENAME "-" FNR ".yml"
  gsub("/", "-", name)
  printf "%s", yaml >(folder "/pasted-" name)
  gsub(/OWNER\/quadlife@v[0-9]+/, "./", yaml)
  printf "%s", yaml >(folder "/local-" name)
}
