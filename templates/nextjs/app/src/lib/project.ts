import values from "../project.json";

/** The package name, the name that people see, and what goes before a script's name in a command. */
export const project: Readonly<{ name: string; title: string; run: string }> = values;
