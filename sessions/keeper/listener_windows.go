package keeper

// Windows has no signal to ask with, so there a keeper listens again at its next hook.

func askToListen(int) {}

func (*listener) answerRequests() {}
