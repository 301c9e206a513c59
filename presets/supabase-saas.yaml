format: 1
name: supabase-saas
summary: A SaaS on Supabase, Polar and Vercel, with file uploads
extends: indie-saas
batteries: [supabase, polar, storage, vercel]
