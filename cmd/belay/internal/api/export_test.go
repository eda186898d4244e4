package api

// Routes returns the role that each route takes, by its method and path.
func Routes() map[string]string {
	roles := map[string]string{}
	for _, rt := range new(Server).routes() {
		roles[rt.method+" "+rt.path] = rt.role.String()
	}
	return roles
}
