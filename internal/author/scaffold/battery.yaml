# yaml-language-server: $schema=./battery.schema.json
format: 1
name: "NAME"
version: 0.1.0
summary: SUMMARY
