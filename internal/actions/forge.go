package actions

type forgeState struct{}
