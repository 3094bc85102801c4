QUESTION = "How long are build logs kept?"
FACT = "Build logs are kept for 45 days."
HANDBOOK = {
    "ci/logs.md": f"# Build logs\n\n{FACT} After that they are deleted.\n",
    "ci/runners.md": "# Runners\n\nEach CI runner has 16 GB of memory and is rebuilt every Sunday.\n",
    "office/parking.md": "# Parking\n\nVisitors park on level 2 of the north garage.\n",
    "people/bands.md": "# Salary bands\n\nThe salary band for staff designers starts at 84,000 pounds.\n",
}
