package api

import "github.com/valyala/fasthttp"

func (s *Server) clusterRoutes() []route {
	return []route{{"GET", "/v1/cluster", local, nil, s.clusterStatus}}
}

func (s *Server) clusterStatus(r *request) error {
	status := s.node.Status(r.http)
	var nodes []map[string]any
	for _, member := range status.Members {
		nodes = append(nodes, map[string]any{"id": member.ID, "voter": member.Voter, "applied_index": member.Applied})
	}
	return r.answer(fasthttp.StatusOK, map[string]any{"node": status.Node, "leader": status.Leader, "nodes": nodes}, nil)
}
