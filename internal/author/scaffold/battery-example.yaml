category: agents
options:
  commits: {choices: [conventional, plain], default: conventional, prompt: Which style do commit messages have?}

# layer/ installs into any repo, and app/ where there is an app. Both mirror the repo's root:
# dot_x becomes .x, and only *.tmpl is rendered. `loadout check .` tries it all out.
#
# requires: [guard]
# app:
#   requires: [nextjs]
#   slots: # `loadout show nextjs` lists them
#     nav: [{label: Help, href: /help, area: site}]
