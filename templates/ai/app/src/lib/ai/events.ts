export const chatEvents = {
  chat_answered: {
    description: "The model finished an answer in the chat. Not sent for one that was stopped.",
    properties: { finish_reason: "string", input_tokens: "number", output_tokens: "number" },
  },
} as const;
