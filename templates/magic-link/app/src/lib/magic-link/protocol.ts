export const LINK_MINUTES = 15;

// Opening a link is a GET in Better Auth. Here it works only with these headers, which neither a
// link nor another site can send. They also keep the token out of access logs.
export const TOKEN_HEADER = "x-link-token";
export const ADDRESS_HEADER = "x-link-address";
