package doctor

// Severity says how much a finding matters.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // something does not load, or does not protect
	Warning Severity = "warning" // a part has no effect
	Hint    Severity = "hint"    // advice, or something that depends on the machine
)

// Code names a kind of finding. Users silence by it, so it never changes.
type Code string

// The codes. Rules says what each means.
const (
	FileUnreadable     Code = "file-unreadable"
	FileMisplaced      Code = "file-misplaced"
	LayerInSubfolder   Code = "layer-in-subfolder"
	SecretLiteral      Code = "secret-literal"
	KeyNearMiss        Code = "key-near-miss"
	KeyRepeated        Code = "key-repeated"
	ValueIgnored       Code = "value-ignored"
	ValueOdd           Code = "value-odd"
	StartedInSubfolder Code = "started-in-subfolder"
	IgnoreFileUnread   Code = "ignore-file-unread"
	SilenceInvalid     Code = "silence-invalid"

	FrontmatterNotFirst Code = "frontmatter-not-first"
	FrontmatterUnclosed Code = "frontmatter-unclosed"
	FrontmatterInvalid  Code = "frontmatter-invalid"
	FrontmatterCut      Code = "frontmatter-cut"
	ValueCut            Code = "value-cut"

	AgentNoFrontmatter  Code = "agent-no-frontmatter"
	AgentName           Code = "agent-name"
	AgentDescription    Code = "agent-description"
	AgentDuplicate      Code = "agent-duplicate"
	AgentLimitIgnored   Code = "agent-limit-ignored"
	AgentScopeIgnored   Code = "agent-scope-ignored"
	AgentScopeRemoves   Code = "agent-scope-removes"
	AgentCannotStart    Code = "agent-cannot-start"
	AgentMemoryWrites   Code = "agent-memory-writes"
	AgentNotReadOnly    Code = "agent-not-read-only"
	AgentInheritsTools  Code = "agent-inherits-tools"
	AgentSearchTools    Code = "agent-search-tools"
	AgentPermissionMode Code = "agent-permission-mode"
	ModelUnknown        Code = "model-unknown"
	ToolUnknown         Code = "tool-unknown"
	ServerUnknown       Code = "server-unknown"
	SkillUnknown        Code = "skill-unknown"
	BuiltinReplaced     Code = "builtin-replaced"

	AgentUnknown      Code = "agent-unknown"
	SkillDuplicate    Code = "skill-duplicate"
	SkillNameReserved Code = "skill-name-reserved"
	SkillOtherClient  Code = "skill-other-client"
	SkillListingCut   Code = "skill-listing-cut"
	SkillRunsShell    Code = "skill-runs-shell"

	RuleAlwaysLoads  Code = "rule-always-loads"
	PathNeverMatches Code = "path-never-matches"
	PathAbsent       Code = "path-absent"
	ImportMissing    Code = "import-missing"
	ImportNotLoaded  Code = "import-not-loaded"
	ImportPersonal   Code = "import-personal"
	AgentsMDUnread   Code = "agents-md-unread"
	InstructionStale Code = "instruction-stale"
	ContextLarge     Code = "context-large"

	JSONInvalid           Code = "json-invalid"
	SettingsDiscarded     Code = "settings-discarded"
	PermissionNotEnforced Code = "permission-not-enforced"
	PermissionIgnored     Code = "permission-ignored"
	PermissionRedundant   Code = "permission-redundant"

	HookMalformed           Code = "hook-malformed"
	HookEventUnknown        Code = "hook-event-unknown"
	HookNeverFires          Code = "hook-never-fires"
	HookMatcherPart         Code = "hook-matcher-part"
	HookCannotBlock         Code = "hook-cannot-block"
	HooksDisabled           Code = "hooks-disabled"
	HookScriptMissing       Code = "hook-script-missing"
	HookScriptNotExecutable Code = "hook-script-not-executable"
	HookScriptCRLF          Code = "hook-script-crlf"
	HookScriptIgnored       Code = "hook-script-ignored"
	HookScriptUnused        Code = "hook-script-unused"
	HookExecForm            Code = "hook-exec-form"
	HookPathUnquoted        Code = "hook-path-unquoted"
	HookPathRelative        Code = "hook-path-relative"
	HookPathPersonal        Code = "hook-path-personal"
	HookInputVariable       Code = "hook-input-variable"
	HookNeedsBash           Code = "hook-needs-bash"
	ProgramMissing          Code = "program-missing"

	MCPNoServers       Code = "mcp-no-servers"
	MCPServerDropped   Code = "mcp-server-dropped"
	MCPCommandSpaces   Code = "mcp-command-spaces"
	MCPVariableLiteral Code = "mcp-variable-literal"
	MCPVariableUnset   Code = "mcp-variable-unset"

	ClientRejects     Code = "client-rejects"
	ClientIgnores     Code = "client-ignores"
	ClientAgentWrites Code = "client-agent-writes"
	ClientHookFails   Code = "client-hook-fails"
	ClientUnguarded   Code = "client-unguarded"
	ClientLoadsTwice  Code = "client-loads-twice"
	InstructionsCut   Code = "instructions-cut"

	GuardPolicy        Code = "guard-policy"
	GuardBinaryMissing Code = "guard-binary-missing"
	SlotUnwired        Code = "slot-unwired"
	LockUnreadable     Code = "lock-unreadable"
)

// Rule describes a code, for the manual and for SARIF.
type Rule struct {
	Code     Code
	Severity Severity
	Summary  string
	Help     string // what the user does about it
	Repair   string // what --fix does, if it can
}

// Rules lists every code.
func Rules() []Rule {
	return []Rule{
		{FileUnreadable, Error, "A file is binary, UTF-16, too large, not a plain file, behind a broken link, or a link that git checked out as text.", "Save it as a UTF-8 text file, or repair the link.", ""},
		{FileMisplaced, Error, "A file has a name or a place that Claude Code does not read.", "Move or rename it as the finding says.", ""},
		{LayerInSubfolder, Hint, "A subfolder has agents of its own, which do not load at the root.", "Move them to the root, or start Claude Code in that folder.", ""},
		{StartedInSubfolder, Hint, "doctor was run in a subfolder, where Claude Code does not load the root's `settings.json`.", "Start Claude Code in the repo's root.", ""},
		{IgnoreFileUnread, Warning, "The repo has a `.claudeignore` or the like, which Claude Code does not read.", "Write `Read(…)` rules under `permissions.deny`.", ""},
		{SecretLiteral, Error, "A key, a token or a password is written into a shared file.", "Revoke it, and read the new one from the environment.", ""},
		{KeyNearMiss, Warning, "A key is close to one that Claude Code knows, and is ignored.", "Use the key that the finding names.", "corrects the key, unless it grants something"},
		{KeyRepeated, Warning, "A key is given twice with different values, and the first is lost.", "Merge the two values.", ""},
		{ValueIgnored, Warning, "A key does not accept its value, or has no effect where it is.", "Use a value or a place that the finding names.", ""},
		{ValueOdd, Hint, "A value is probably a mistake, and little depends on it.", "Correct the value or remove it.", ""},
		{SilenceInvalid, Warning, "A line in `doctor.ignore` silences nothing.", "Write a code, a space, and a path or a pattern.", ""},
		{FrontmatterNotFirst, Error, "Something comes before the opening `---`, or after it on the same line.", "Make `---` the whole first line.", "deletes blank lines and indentation before it"},
		{FrontmatterUnclosed, Error, "The closing `---` is missing.", "Put a line of `---` after the last key.", ""},
		{FrontmatterInvalid, Error, "The frontmatter is not valid YAML, even after Claude Code's own repair.", "Put the value in double quotes, and start each key in the first column.", "quotes values, and corrects spaces and indentation"},
		{FrontmatterCut, Error, "A `---` inside a value or a comment ends the frontmatter early.", "Write the dashes another way.", ""},
		{ValueCut, Warning, "A ` #` turns the rest of a description into a comment.", "Put the value in double quotes.", "quotes the value"},
		{AgentNoFrontmatter, Warning, "A file among the agents has no frontmatter, and does not look like documentation.", "Add `name` and `description`, or move the file.", ""},
		{AgentName, Error, "`name` is missing or not allowed.", "Give the agent a name of letters, digits and hyphens.", ""},
		{AgentDescription, Error, "`description` is missing or not a string.", "Add a one-line description that says when to use the agent.", ""},
		{AgentDuplicate, Error, "Two agents have the same name, and one of them is dropped.", "Rename or delete one.", ""},
		{AgentLimitIgnored, Error, "A list of tools is under a key, or in a form, that agents do not have.", "List tools under `tools` or `disallowedTools`.", "corrects the key"},
		{AgentScopeIgnored, Error, "`tools` has `Bash(git *)` or the like, which gives the whole tool.", "List the plain tool, and limit it with a hook or deny rules.", ""},
		{AgentScopeRemoves, Warning, "`disallowedTools` has `Bash(git *)` or the like, which removes the whole tool.", "Move the rule to `permissions.deny`.", ""},
		{AgentCannotStart, Error, "No entry in `tools` names a tool, so every launch is refused.", "Use exact names, such as `Read` and `Bash`.", ""},
		{AgentMemoryWrites, Warning, "`memory` gives Write and Edit to an agent that lists neither.", "Remove `memory`, or list both tools.", ""},
		{AgentNotReadOnly, Warning, "An agent calls itself read-only and can write.", "Remove the tools that write, or guard them with a hook.", ""},
		{AgentInheritsTools, Hint, "An agent has no `tools`, and so has all of them.", "List the tools that it needs.", ""},
		{AgentSearchTools, Hint, "Grep or Glob is listed beside Bash, which replaces them.", "Remove Grep and Glob, or remove Bash.", ""},
		{AgentPermissionMode, Hint, "`permissionMode` is `plan` or `bypassPermissions`, and the parent's mode can override it.", "Use `tools` and permission rules instead.", ""},
		{ModelUnknown, Warning, "`model` is neither an alias nor a Claude model's id.", "Write `haiku`, `sonnet`, `opus`, `inherit` or a full id.", ""},
		{ToolUnknown, Warning, "An entry in a list of tools does not name a tool.", "Correct the name, which is case-sensitive, or remove it.", "corrects its spelling in `disallowedTools`"},
		{ServerUnknown, Warning, "An agent names an MCP server that the repo does not define.", "Add the server to `.mcp.json`, or remove the entry.", ""},
		{SkillUnknown, Warning, "An agent preloads a skill that is missing, or that only users can invoke.", "Add the skill, or remove the entry.", ""},
		{BuiltinReplaced, Hint, "An agent or a skill replaces a built-in one of the same name.", "Rename it, unless this is intended.", ""},
		{AgentUnknown, Error, "A skill or the `agent` setting names an agent that does not exist.", "Add the agent, or name one that exists.", ""},
		{SkillDuplicate, Warning, "Two skills or commands have the same name.", "Rename or delete one.", ""},
		{SkillNameReserved, Error, "A skill or a command has a name that Claude Code reserves, and is ignored.", "Give it another name.", ""},
		{SkillOtherClient, Warning, "A skill is only in `.agents/skills`, which Claude Code does not read.", "Link its folder from Claude Code's skills folder.", ""},
		{SkillListingCut, Warning, "One skill's description, or all of them together, are longer than the model is shown.", "Shorten the descriptions, and move details into the body.", ""},
		{SkillRunsShell, Hint, "A skill's body runs a command that PreToolUse hooks do not see.", "Register guarding hooks for PreSkillShellCommand too.", ""},
		{RuleAlwaysLoads, Warning, "`paths` is empty or not a list of patterns.", "List patterns, or remove `paths`.", ""},
		{PathNeverMatches, Error, "A pattern in `paths` is written so that it can never match.", "Write it as in `.gitignore`, from the repo's root.", "removes `./`, and escapes `[id]`"},
		{PathAbsent, Hint, "No pattern in `paths` matches any file in the repo.", "Compare the patterns with the repo's files.", ""},
		{ImportMissing, Warning, "An `@path` import names a file that does not exist.", "Correct the path, which starts at the importing file.", ""},
		{ImportNotLoaded, Warning, "An import leads out of the repo, or is too many imports deep.", "Keep the file in the repo, and import it more directly.", ""},
		{ImportPersonal, Hint, "An import names a file that only some machines have.", "Move the import to `CLAUDE.local.md`, or commit the file.", ""},
		{AgentsMDUnread, Warning, "`AGENTS.md` is beside a `CLAUDE.md` that does not import it.", "Add the line `@AGENTS.md` to `CLAUDE.md`.", ""},
		{InstructionStale, Warning, "In a repo that has run `loadout init`, the instructions name a script, a target or a path that is gone.", "Correct the line, or run `loadout update` if Loadout wrote it.", ""},
		{ContextLarge, Hint, "More than 40,000 characters are always in context.", "Move text into rules with `paths`, or into skills.", ""},
		{JSONInvalid, Error, "A settings file or `.mcp.json` is not a strict JSON object.", "Write strict JSON, with no comments and no trailing commas.", "removes comments and trailing commas"},
		{SettingsDiscarded, Error, "One bad value makes Claude Code discard the whole settings file.", "Give the value the type that the finding names.", "removes a null or empty value, and unquotes a number or `false`"},
		{PermissionNotEnforced, Error, "A deny or ask rule matches nothing, or is outside `permissions`.", "Write the rule in the form that the finding gives.", "writes the working form"},
		{PermissionIgnored, Warning, "An allow rule matches nothing, or a rule names an unknown tool or folder.", "Write the rule in the form that the finding gives.", ""},
		{PermissionRedundant, Hint, "A rule has no effect, and another does its job or overrides it.", "Remove the rule.", ""},
		{HookMalformed, Error, "A hook does not have the form that Claude Code requires.", "Give each event a list of groups, each with a list `hooks`.", "adds `type`, removes a null or empty value, and joins a list of matchers"},
		{HookEventUnknown, Error, "Hooks are under a name that is not an event, or outside `hooks`.", "Put them under `hooks` and an exact event name.", "corrects the event's spelling"},
		{HookNeverFires, Error, "A matcher or an `if` matches no call.", "Match on exact tool names, and put one permission rule in `if`.", "corrects tool names, and completes `mcp__server`"},
		{HookMatcherPart, Warning, "One name in a matcher is not a tool.", "Correct the name or remove it.", "corrects its spelling"},
		{HookCannotBlock, Warning, "A PreToolUse hook is async, exits 1, or denies in a form that is not read.", "Run it without `async`, and exit 2 to block.", ""},
		{HooksDisabled, Warning, "`disableAllHooks` turns off hooks that the repo defines.", "Remove the setting.", ""},
		{HookScriptMissing, Error, "A hook's script is not in the repo.", "Restore the script, correct the path, or delete the hook.", ""},
		{HookScriptNotExecutable, Error, "A script that is run directly lacks the executable bit.", "Run `chmod +x` on it.", "sets the bit"},
		{HookScriptCRLF, Error, "A shell script or a `#!` line ends in CRLF, or has a byte order mark.", "Save it with LF, and set `eol=lf` in `.gitattributes`.", "saves it with LF and without the mark"},
		{HookScriptIgnored, Warning, "A shared hook runs a script that git ignores, so other clones lack it.", "Commit the script, or make the hook a personal one.", ""},
		{HookScriptUnused, Warning, "Nothing refers to a script in the hooks folder.", "Register it as a hook, or delete it.", ""},
		{HookExecForm, Error, "A hook with `args` relies on a shell, but runs without one.", "Put only the program in `command`, and write variables in braces.", "puts braces around the variable"},
		{HookPathUnquoted, Warning, "`$CLAUDE_PROJECT_DIR` is not quoted, and splits at a space.", "Put the variable in double quotes.", "quotes it"},
		{HookPathRelative, Warning, "A script's path is relative, and breaks after a `cd`.", "Start the path at the project's folder.", "starts it at `$CLAUDE_PROJECT_DIR`"},
		{HookPathPersonal, Warning, "A shared hook's script is in one user's home folder.", "Keep the script in the repo, or make the hook a personal one.", ""},
		{HookInputVariable, Warning, "A hook reads the call from a variable that Claude Code does not set.", "Read the JSON on stdin.", ""},
		{HookNeedsBash, Warning, "A command uses syntax that `/bin/sh` may lack.", "Use POSIX syntax, or run a script with bash.", ""},
		{ProgramMissing, Hint, "A hook or a server needs a program that this machine lacks.", "Install or build the program.", ""},
		{MCPNoServers, Error, "`.mcp.json` has no `mcpServers` object, or servers are in a settings file.", "Put the servers under `mcpServers` in `.mcp.json`.", "renames `servers`"},
		{MCPServerDropped, Error, "A server does not have the form that Claude Code requires.", "Give it `command`, or `type` and `url`, with strings as values.", "adds `type`, removes a null, and quotes a number"},
		{MCPCommandSpaces, Error, "`command` includes arguments, and is not split.", "Move the arguments into `args`.", ""},
		{MCPVariableLiteral, Warning, "A variable is written in a form that is not expanded.", "Write `${NAME}` or `${NAME:-default}`.", "writes `${NAME}`"},
		{MCPVariableUnset, Hint, "A `${NAME}` is not set in this environment.", "Export it before starting Claude Code.", ""},
		{ClientRejects, Error, "Another client cannot parse one of its files, or rejects an agent.", "Repair the file as the finding says.", ""},
		{ClientIgnores, Warning, "Another client ignores instructions, an import, a policy, a pattern, a skill or a skill's limit.", "Say it in the way that the finding gives.", ""},
		{ClientAgentWrites, Warning, "An agent that is meant to have limits can write in another client.", "Add that client's battery, or take the tools away.", ""},
		{ClientHookFails, Warning, "In another client a hook never runs, fails, or cannot block.", "Write the hook in that client's form.", ""},
		{ClientUnguarded, Warning, "The repo has the guard, and is used with a client that does not call it.", "Add that client's battery.", ""},
		{ClientLoadsTwice, Hint, "Another client reads the same instructions, or runs the same hook, from two files.", "Keep one of the two.", ""},
		{InstructionsCut, Warning, "The instructions are longer than the 32 KiB that Codex reads.", "Move text into rules or skills, or raise `project_doc_max_bytes`.", ""},
		{GuardPolicy, Error, "The guard's policy is broken or missing, has a rule that can never match, or has no hook to enforce it.", "Correct the policy, or restore it from git.", ""},
		{GuardBinaryMissing, Hint, "The guard's hook script finds no `loadout` on this machine.", "Put `loadout` on PATH.", ""},
		{SlotUnwired, Warning, "The app does not import a slot's file.", "Paste the lines that `loadout status` shows.", ""},
		{LockUnreadable, Error, "A record in `.loadout` cannot be read.", "Restore it from git.", ""},
	}
}
