package main

type tryingCommands struct{}
