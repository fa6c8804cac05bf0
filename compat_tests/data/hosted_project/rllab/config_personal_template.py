OWNER = "template"
