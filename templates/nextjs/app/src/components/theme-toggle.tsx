"use client";

import { Check, Monitor, Moon, Sun } from "lucide-react";
import { useSyncExternalStore } from "react";
import { HeaderMenu } from "@/components/header-menu";
import { chooseTheme, readTheme, watchTheme } from "@/lib/theme";

const choices = [
  { value: "light", label: "Light", Icon: Sun },
  { value: "dark", label: "Dark", Icon: Moon },
  { value: "system", label: "System", Icon: Monitor },
] as const;

export function ThemeToggle() {
  const theme = useSyncExternalStore(watchTheme, readTheme, () => "system");

  // CSS picks the icon, because the server cannot know the mode.
  const icon = (
    <>
      <Sun className="dark:hidden" />
      <Moon className="hidden dark:block" />
    </>
  );

  return (
    <HeaderMenu label="Change theme" icon={icon}>
      {choices.map(({ value, label, Icon }) => (
        <button
          key={value}
          type="button"
          role="menuitemradio"
          aria-checked={value === theme}
          onClick={() => chooseTheme(value)}
        >
          <Icon />
          {label}
          {value === theme && <Check className="ml-auto" />}
        </button>
      ))}
    </HeaderMenu>
  );
}
