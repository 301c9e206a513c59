"use client";

import { type ReactElement, type ReactNode, useState } from "react";
import {
  AlertDialog,
  AlertDialogCancel,
  AlertDialogContent,
  AlertDialogDescription,
  AlertDialogHeader,
  AlertDialogTitle,
  AlertDialogTrigger,
} from "@/components/ui/alert-dialog";
import { Button } from "@/components/ui/button";
import { ActionForm, type ActionFormProps } from "./action-form";

type Props = Omit<ActionFormProps, "secondary" | "actionsClassName" | "reset"> & {
  /** The text of the button that opens it, or a button of your own. */
  trigger: string | ReactElement;
  /** In a list, which row the button is for. Only screen readers get it. */
  subject?: string;
  title: string;
  description: ReactNode;
};

/** Asks before it calls a server action, and stays open to show an error. */
export function ActionDialog({ trigger, subject, title, description, onSuccess, ...form }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <AlertDialog open={open} onOpenChange={setOpen}>
      <AlertDialogTrigger asChild>
        {typeof trigger === "string" ? (
          <Button
            variant="outline"
            size={subject ? "sm" : "default"}
            aria-label={subject && `${trigger}: ${subject}`}
          >
            {trigger}
          </Button>
        ) : (
          trigger
        )}
      </AlertDialogTrigger>
      <AlertDialogContent>
        <AlertDialogHeader className="wrap-anywhere">
          <AlertDialogTitle>{title}</AlertDialogTitle>
          <AlertDialogDescription>{description}</AlertDialogDescription>
        </AlertDialogHeader>
        <ActionForm
          variant="destructive"
          actionsClassName="justify-end"
          secondary={<AlertDialogCancel>Cancel</AlertDialogCancel>}
          onSuccess={(element) => {
            setOpen(false);
            onSuccess?.(element);
          }}
          {...form}
        />
      </AlertDialogContent>
    </AlertDialog>
  );
}
