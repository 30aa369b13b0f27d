complete -c git-culprit -w culprit
