import { runClientInit } from "@/generated/client-init";

runClientInit();
