"""Every query takes `$teams`, the keys of the teams that Murph may read."""

_MORE = "pageInfo { hasNextPage endCursor }"
_IN_TEAMS = "{key: {in: $teams}}"
# Only the allowed ones among a project's teams.
_PROJECT_TEAMS = f"teams(first: 1, filter: {_IN_TEAMS}) {{ nodes {{ key }} }}"
_PROJECT = f"slugId updatedAt trashed {_PROJECT_TEAMS}"
_DOCUMENT = f"slugId updatedAt trashed team {{ key }} issue {{ team {{ key }} }} project {{ {_PROJECT_TEAMS} }}"
_COMMENTS = f"nodes {{ body createdAt user {{ name }} botActor {{ name }} externalUser {{ name }} }} {_MORE}"

TEAMS = f"""query($teams: [String!]!, $after: String) {{
  page: teams(first: 100, after: $after, filter: {_IN_TEAMS}) {{ nodes {{ key name }} {_MORE} }}
}}"""

ALL_ISSUES = f"""query($teams: [String!]!, $after: String) {{
  page: issues(first: 250, after: $after, filter: {{team: {_IN_TEAMS}}}) {{
    nodes {{ identifier updatedAt trashed }} {_MORE}
  }}
}}"""

ALL_PROJECTS = f"""query($teams: [String!]!, $after: String) {{
  page: projects(first: 100, after: $after) {{ nodes {{ {_PROJECT} }} {_MORE} }}
}}"""

ALL_DOCUMENTS = f"""query($teams: [String!]!, $after: String) {{
  page: documents(first: 100, after: $after) {{ nodes {{ {_DOCUMENT} }} {_MORE} }}
}}"""

ISSUE = f"""query($teams: [String!]!, $number: Float!) {{
  page: issues(first: 1, includeArchived: true, filter: {{team: {_IN_TEAMS}, number: {{eq: $number}}}}) {{
    nodes {{
      id identifier updatedAt trashed title description url priority priorityLabel dueDate completedAt
      state {{ name }} assignee {{ name }} project {{ name }} creator {{ id }} externalUserCreator {{ id }}
      labels(first: 20) {{ nodes {{ name }} }}
      comments(first: 50) {{ {_COMMENTS} }}
    }}
  }}
}}"""

ALL_COMMENTS = f"""query($issue: ID!, $after: String) {{
  page: comments(first: 100, after: $after, includeArchived: true, filter: {{issue: {{id: {{eq: $issue}}}}}}) {{
    {_COMMENTS}
  }}
}}"""

PROJECT = f"""query($teams: [String!]!, $slug: String!) {{
  page: projects(first: 1, includeArchived: true, filter: {{slugId: {{eq: $slug}}}}) {{
    nodes {{
      {_PROJECT} name description content url targetDate health status {{ name }} lead {{ name }}
      lastUpdate {{ body createdAt user {{ name }} }}
    }}
  }}
}}"""

DOCUMENT = f"""query($teams: [String!]!, $slug: String!) {{
  page: documents(first: 1, includeArchived: true, filter: {{slugId: {{eq: $slug}}}}) {{
    nodes {{ {_DOCUMENT} title content url }}
  }}
}}"""

SEARCH = f"""query($teams: [String!]!, $term: String!) {{
  issues: searchIssues(term: $term, first: 2, includeComments: true, filter: {{team: {_IN_TEAMS}}}) {{
    nodes {{ identifier }}
  }}
  projects: searchProjects(term: $term, first: 3) {{ nodes {{ {_PROJECT} }} }}
  documents: searchDocuments(term: $term, first: 3) {{ nodes {{ {_DOCUMENT} }} }}
}}"""
